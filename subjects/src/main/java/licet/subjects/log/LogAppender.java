package licet.subjects.log;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import licet.policy.model.Version;
import licet.runtime.consentlog.AtomicWriter;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.WriteKey;
import licet.runtime.failure.Deadline;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import licet.subjects.Subjects;
import licet.subjects.store.ErasureRules;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Appends to the consent log, no faster than this process's store can follow. */
final class LogAppender implements Subjects.Appender {
    /** A bulk writer is slowed once the store is so far behind, because checks and verdicts wait for the store. */
    private static final int MAX_BACKLOG = 15_000;

    private static final int BACKLOG_CHECK_EVERY = 1_000;

    private final Cluster cluster;
    private final ChangeLog log;
    private final AtomicWriter transactions;
    private final LogFollower follower;
    private final Outbox outbox;

    /** An application's policy goes to every partition, and a mark to three topics. Both must do so entirely or not at all. */
    private final List<ProducerRecord<byte[], byte[]>> atomic = new ArrayList<>();

    private final boolean allOrNone;
    private int count;

    LogAppender(Cluster cluster, ChangeLog log, AtomicWriter transactions, LogFollower follower, boolean allOrNone) {
        this.allOrNone = allOrNone;
        this.cluster = cluster;
        this.log = log;
        this.transactions = transactions;
        this.follower = follower;
        outbox = cluster.outbox();
    }

    @Override
    public void add(Version version, @Nullable WriteKey once) {
        if (++count % BACKLOG_CHECK_EVERY == 0) {
            Offsets ends = cluster.ends(Topic.CONSENTS);
            follower.await(position -> position.behind(ends) < MAX_BACKLOG, Deadline.in(Duration.ofSeconds(1)));
        }
        if (version.kind() == Version.Kind.CONSENT) {
            send(log.record(version, once));
        } else {
            atomic.addAll(log.broadcast(version));
        }
    }

    @Override
    public void add(Change.ErasureRequest request, @Nullable WriteKey once) {
        send(log.record(request, once));
    }

    private void send(ProducerRecord<byte[], byte[]> record) {
        if (allOrNone) {
            atomic.add(record);
        } else {
            outbox.add(record);
        }
    }

    @Override
    public void add(ErasureRules.Unpublished erasure) {
        String subject = erasure.subject();
        atomic.addAll(
                subject != null
                        ? log.records(subject, erasure.mark())
                        : log.supplement(erasure.partition(), erasure.mark()));
    }

    @Override
    public void awaitStored() {
        outbox.awaitStored();
        if (!atomic.isEmpty()) {
            transactions.write(atomic);
        }
    }
}
