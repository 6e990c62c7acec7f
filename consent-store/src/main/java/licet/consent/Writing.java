package licet.consent;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.policy.model.Version;
import licet.runtime.Node;
import licet.runtime.Unavailable;
import licet.runtime.kafka.ChangeLog;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.slf4j.LoggerFactory;

/** The versions of one request, on their way to the consent log. For one thread. */
final class Writing {
    /** A bulk writer is slowed once the replica is so far behind, because checks wait for the replica. */
    private static final int MAX_BACKLOG = 15_000;

    private static final int BACKLOG_CHECK_EVERY = 1_000;

    private final Cluster cluster;
    private final ChangeLog log;
    private final Replica replica;
    private final Freshness freshness;
    private final Outbox outbox;
    private final List<Version> applications = new ArrayList<>();
    private final Map<String, Long> receipts = new HashMap<>();
    private int count;

    Writing(Node node, Replica replica, Freshness freshness) {
        cluster = node.cluster();
        log = new ChangeLog(cluster, node.secret());
        this.replica = replica;
        this.freshness = freshness;
        outbox = cluster.outbox();
    }

    /** Returns the version as it is stored. */
    Version add(Version written) {
        Version version = written.receipt().timesVersion() ? afterEarlierWrites(written) : written;
        addAsItIs(version);
        return version;
    }

    void addAsItIs(Version version) {
        if (++count % BACKLOG_CHECK_EVERY == 0) {
            Offsets ends = cluster.ends(Topic.CONSENTS);
            replica.awaitApplied(
                    applied -> applied.behind(ends) < MAX_BACKLOG, Instant.now().plusSeconds(1));
        }
        if (version.kind() == Version.Kind.CONSENT) {
            outbox.add(log.record(version));
        } else {
            applications.add(version);
        }
    }

    /** Returns once Kafka has every version durably. */
    void store() {
        outbox.awaitStored();
        if (!applications.isEmpty()) {
            log.broadcast(applications);
        }
    }

    /**
     * "Now" must come after the owner's earlier writes, even if they were in this millisecond, or on a replica whose
     * clock is ahead.
     */
    private Version afterEarlierWrites(Version version) {
        if (receipts.isEmpty()) {
            try {
                freshness.await();
            } catch (Unavailable e) {
                // A withdrawal always lands, if need be by this replica's clock and what it knows so far.
                LoggerFactory.getLogger(Writing.class).debug("Writing without the latest consents", e);
            }
        }
        long at = receipts.computeIfAbsent(
                version.owner(),
                owner -> Math.max(
                        version.timestamp(),
                        replica.timeline(version.kind(), owner).timeline().lastReceipt() + 1));
        return version.timed(
                at, version.expires(), new Version.Receipt(at, version.receipt().by(), true));
    }
}
