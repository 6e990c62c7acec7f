package licet.consent.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import licet.consent.notices.ActionLinks;
import licet.consent.notices.Retirements;
import licet.consent.notices.Unfolder;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.notice.ChoiceHistory;
import licet.policy.notice.NoticeDecision;
import licet.policy.notice.Unfolding;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.http.Call;
import licet.runtime.intake.Dropped;
import licet.runtime.intake.RecordHandler;
import licet.runtime.intake.VersionParser;
import licet.runtime.service.ServiceContext;
import licet.subjects.Subjects;
import org.jspecify.annotations.Nullable;

/** Stands before a {@link VersionBatch}, and gives it the versions into which a request's decisions on notices unfold. For one thread. */
final class DecisionBatch implements RecordHandler<VersionParser.Parsed> {
    private final Call call;
    private final VersionBatch batch;
    private final Subjects subjects;
    private final Unfolder unfolder;
    private final Retirements retirements;
    private final ActionLinks links;
    private final List<Version> pending = new ArrayList<>();

    /** The subjects whose history the store may lack; null until it has been asked. */
    private @Nullable Set<String> waiting;

    DecisionBatch(Call call, VersionBatch batch, Subjects subjects, ServiceContext context) {
        this.call = call;
        this.batch = batch;
        this.subjects = subjects;
        unfolder = new Unfolder(subjects, context.engine().judge());
        retirements = new Retirements(subjects, context.engine().judge(), context.clock());
        links = new ActionLinks(context.secret());
    }

    /** Refuses what a token that is bound to notices may not write. */
    static void requirePermitted(Caller caller, VersionParser.Parsed parsed) {
        NoticeDecision decision = parsed.decision();
        if (!caller.notices().isEmpty() && (decision == null || !caller.mayUse(decision.notice()))) {
            throw new Refusal(
                    "notice", "this token only records decisions on the notices " + new TreeSet<>(caller.notices()));
        }
    }

    @Override
    public void handle(VersionParser.Parsed parsed, Arrival arrival, Consumer<String> warn) {
        requirePermitted(call.caller(), parsed);
        NoticeDecision decision = parsed.decision();
        if (decision == null) {
            batch.handle(parsed, arrival, warn);
            note(parsed.version());
        } else {
            add(decision, warn, version -> {}).requireSound();
        }
    }

    /** Stores a decision that is all of a request, and replies. */
    void reply(NoticeDecision decision, ArrayNode warnings) {
        ObjectNode reply = Json.object().put("userID", decision.subject());
        ArrayNode versions = reply.putArray("versions");
        Unfolding.Outcome outcome;
        try {
            outcome = add(
                    decision,
                    warning -> warnings.addObject().put("line", 1).put("warning", warning),
                    version -> versions.add(StandingJson.show(version)));
        } catch (Dropped e) {
            throw new Refusal(
                    "timestamp", "is before the subject's erasure; leave it out for a decision that is made now");
        } finally {
            reply.setAll(store());
        }
        outcome.requireSound();
        call.reply(reply.set("warnings", warnings));
    }

    private Unfolding.Outcome add(NoticeDecision decision, Consumer<String> warn, Consumer<Version> added) {
        if (!decision.onlyRefuses() && (waiting == null || waiting.contains(decision.subject()))) {
            waiting = subjects.awaitFresh(others -> !others.contains(decision.subject()));
        }
        Unfolding.Outcome outcome = unfolder.unfold(decision, warn);
        for (Version version : outcome.versions()) {
            boolean madeNow = call.caller().role() == Role.SUBJECT
                    || (version.receipt().timesVersion() && !version.isGrantOfUnknownAge());
            if (!madeNow && subjects.store().isErased(version)) {
                throw new Dropped();
            }
            Version stored = batch.add(version, warn);
            note(stored);
            added.accept(stored);
            if (stored.isPending()
                    && ChoiceHistory.confirmBy(stored.timestamp())
                            > decision.arrival().at()) {
                pending.add(stored);
            }
        }
        return outcome;
    }

    private void note(Version version) {
        unfolder.note(version);
        retirements.note(version);
    }

    /** Waits until every version is durable, and returns what the reply has to say of them. */
    ObjectNode store() {
        ObjectNode fields = batch.store();
        retirements.endNoted();
        pending.forEach(version -> fields.withArrayProperty("pending").add(links.confirming(version, call.siteUrl())));
        return fields;
    }
}
