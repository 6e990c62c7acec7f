package licet.transparency.repair;

import java.time.Duration;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.worker.Worker;

/** Waits, for one worker, until another stage of the pipeline has committed past some records. */
public final class StageWait {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Cluster cluster;
    private final Worker worker;

    public StageWait(Cluster cluster, Worker worker) {
        this.cluster = cluster;
        this.worker = worker;
    }

    /** Returns once a group has handled all that some topics hold now. */
    public void untilEnd(Group group, Topic... topics) {
        until(group, cluster.ends(topics));
    }

    public void until(Group group, Offsets target) {
        while (!hasCommitted(group, target)) {
            worker.pause(POLL);
            requireRunning();
        }
    }

    void requireRunning() {
        if (!worker.isRunning()) {
            throw new Unavailable("Licet is stopping");
        }
    }

    /** Not while Kafka is silent. To fail then would start the batch again, after a rebalance. */
    private boolean hasCommitted(Group group, Offsets target) {
        try {
            return cluster.committed(group).reach(target);
        } catch (Unavailable e) {
            return false;
        }
    }
}
