package licet.consent.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import licet.consent.replica.ConsentView;
import licet.policy.json.Arrival;
import licet.policy.model.Version;
import licet.policy.verdict.Judge;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.consentlog.Erasures;
import licet.runtime.failure.Unavailable;
import licet.runtime.intake.Dropped;
import licet.runtime.intake.RecordHandler;
import licet.runtime.intake.VersionParser;
import org.slf4j.LoggerFactory;

/** Decides in what form the versions of one request are stored, and sends them to the consent log. For one thread. */
final class VersionBatch implements RecordHandler<VersionParser.Parsed> {
    private final Caller caller;
    private final ConsentView view;
    private final Erasures erasures;
    private final VersionSink sink;
    private final WriteAuthority authority;
    private final HistoryLimit limit;
    private final WithdrawalReport report;

    /** By owner, the time that this request's versions get if they have none. */
    private final Map<String, Long> receipts = new HashMap<>();

    VersionBatch(Caller caller, ConsentView view, Erasures erasures, Judge judge, VersionSink sink) {
        this.caller = caller;
        this.view = view;
        this.erasures = erasures;
        this.sink = sink;
        authority = new WriteAuthority(caller, view);
        limit = new HistoryLimit(view);
        report = new WithdrawalReport(judge, view);
    }

    /** Takes one record of a batch. */
    @Override
    public void handle(VersionParser.Parsed parsed, Arrival arrival, Consumer<String> warn) {
        if (erasures.covers(parsed.version())) {
            throw new Dropped();
        } else if (parsed.exported() != null && caller.role() != Role.APPLICATION) {
            sink.append(parsed.exported());
        } else {
            add(parsed.version(), warn);
        }
    }

    /** Returns the version as it is stored, or the first of those that stand for it. */
    Version add(Version written, Consumer<String> warn) {
        List<Version> stored = new ArrayList<>();
        boolean limited = caller.role() == Role.SUBJECT || caller.role() == Role.APPLICATION;
        for (Version version : authority.permitted(written, warn)) {
            stored.add(append(limited ? limit.fitted(version, warn) : version, warn));
        }
        return stored.get(0);
    }

    /** The same for a version that Licet made, on a route that has admitted the caller. */
    Version append(Version written, Consumer<String> warn) {
        Version version = written.receipt().timesVersion() ? afterEarlierWrites(written) : written;
        sink.append(version);
        report.note(version, warn);
        return version;
    }

    /** Waits until every version is durable, and returns what the reply has to say of the withdrawals among them. */
    ObjectNode store() {
        sink.awaitStored();
        return report.fields();
    }

    /**
     * "Now" must come after the owner's earlier writes, even if they were in this millisecond, or on a replica whose
     * clock is ahead.
     */
    private Version afterEarlierWrites(Version version) {
        if (receipts.isEmpty()) {
            try {
                view.awaitFresh(waiting -> true);
            } catch (Unavailable e) {
                // A withdrawal always lands, if need be by this replica's clock and what it knows so far.
                LoggerFactory.getLogger(VersionBatch.class).debug("Writing without the latest consents", e);
            }
        }
        long at = receipts.computeIfAbsent(
                version.owner(),
                owner -> Math.max(
                        version.timestamp(),
                        view.timeline(version.kind(), owner).timeline().lastReceipt() + 1));
        return version.timed(
                at, version.expires(), new Version.Receipt(at, version.receipt().by(), true));
    }
}
