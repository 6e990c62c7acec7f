package licet.transparency.erasure;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import licet.runtime.worker.Worker;
import licet.transparency.repair.StageWait;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/**
 * Follows the consent log, and carries out the erasures on it. Each first waits for everything that was on its way to the
 * index, since a record that arrived after the deletion would stay.
 */
public final class ErasureFlow implements Subscriber.Handler {
    private final Cluster cluster;
    private final Erasures erasures;
    private final Eraser eraser;

    public ErasureFlow(Cluster cluster, Erasures erasures, Eraser eraser) {
        this.cluster = cluster;
        this.erasures = erasures;
        this.eraser = eraser;
    }

    @Override
    public void handle(ConsumerRecords<byte[], byte[]> batch, Worker worker) {
        List<Change.Erasure> erased = new ArrayList<>();
        Set<Integer> partitions = new HashSet<>();
        Outbox stragglers = cluster.outbox();
        for (ConsumerRecord<byte[], byte[]> record : batch) {
            Change change = Change.read(record.value());
            if (change instanceof Change.Erasure erasure) {
                erasures.add(erasure);
                erased.add(erasure);
                partitions.add(record.partition());
            } else if (change instanceof Change.NewVersion added && erasures.covers(added.version())) {
                stragglers.add(ChangeLog.tombstone(record));
            }
        }
        stragglers.awaitStored();
        if (!erased.isEmpty()) {
            StageWait wait = new StageWait(cluster, worker);
            wait.until(Group.COMPLIANCE_CHECKER, Offsets.after(batch));
            wait.untilEnd(Group.LOG_INGEST, Topic.APPLICATION_LOGS);
            wait.untilEnd(Group.CONSENT_STORE, Topic.FULL_POLICIES);
            wait.untilEnd(Group.COMPLIANCE_CHECKER, Topic.POLICY_LOG, Topic.RECHECKS);
            wait.untilEnd(Group.INDEXER, Topic.RESULTS, Topic.CONSENTS, Topic.REJECTED);
            eraser.erase(erased, partitions);
        }
    }
}
