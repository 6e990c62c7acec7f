package licet.consent.api;

import java.util.HashSet;
import java.util.Set;
import licet.consent.notices.Retirements;
import licet.consent.notices.Unfolder;
import licet.policy.json.Json;
import licet.policy.model.RowLookup;
import licet.policy.model.Version;
import licet.runtime.consentlog.Change;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import licet.runtime.intake.ConsentRelay;
import licet.runtime.intake.Intake;
import licet.runtime.intake.VersionParser;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Subscriber;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.subjects.Subjects;
import licet.subjects.log.LogFollower;
import licet.subjects.store.SubjectStore;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Passes the records of {@code full-policies} on to the consent log, and lets an admin acknowledge those that expired unread. */
public final class PolicyTopic implements Subscriber.Handler {

    private final Cluster cluster;
    private final LogFollower subjects;
    private final ConsentRelay relay;

    /** These three belong to the batch at hand. The store lacks what that has appended so far. */
    private RowLookup.InMemory rows = new RowLookup.InMemory(RowLookup.NONE);

    private final Set<String> appended = new HashSet<>();
    private boolean fresh;

    private final ServiceContext context;
    private Unfolder unfolder;
    private final Retirements retirements;

    public PolicyTopic(ServiceContext context, LogFollower subjects, Intake<VersionParser.Parsed> intake) {
        this.context = context;
        cluster = context.cluster();
        unfolder = new Unfolder(subjects, context.engine().judge());
        retirements = new Retirements(subjects, context.engine().judge(), context.clock());
        this.subjects = subjects;
        relay = new ConsentRelay(intake.ofTopic(key -> rows.versionsOf(key)), (decision, warn) -> {
            freshStore();
            return unfolder.unfold(decision, warn);
        });
    }

    @Override
    public void handle(ConsumerRecords<byte[], byte[]> batch, Worker worker) {
        Subjects.Appender log = subjects.appender();
        Outbox rejected = cluster.outbox();
        fresh = false;
        appended.clear();
        unfolder = new Unfolder(subjects, context.engine().judge());
        rows = new RowLookup.InMemory(key -> freshStore().versionsOfRow(key));
        batch.forEach(record -> relay.relay(
                record,
                version -> append(version, log),
                (kept, reason) -> rejected.add(Rejection.record(cluster, kept, reason))));
        log.awaitStored();
        retirements.endNoted();
        rejected.awaitStored();
    }

    private void append(Version version, Subjects.Appender log) {
        // Whether an undated row repeats an earlier one depends on all that came before it.
        SubjectStore store = version.origin().ageUnknown() ? freshStore() : subjects.store();
        Version left = appended.contains(version.owner()) && !store.isErased(version)
                ? version
                : store.worthAppending(version);
        if (left != null) {
            appended.add(left.owner());
            rows.add(left);
            unfolder.note(left);
            retirements.note(left);
            log.add(left, null);
        }
    }

    private SubjectStore freshStore() {
        if (!fresh) {
            subjects.awaitLog();
            fresh = true;
        }
        return subjects.store();
    }

    @Override
    public void beforeCommit(Offsets positions) {
        subjects.relay().beforeCommit(positions);
    }

    public void addTo(Routes routes) {
        routes.add("acknowledgeGap", call -> {
            subjects.awaitLog();
            Change.Gap gap = subjects.store().gap();
            if (gap == null) {
                throw new Problem(404, "there is no gap: no record of full-policies has expired unread");
            }
            subjects.relay().acknowledge();
            call.reply(Json.object().put("foundAt", gap.at()).put("records", gap.records()));
        });
    }
}
