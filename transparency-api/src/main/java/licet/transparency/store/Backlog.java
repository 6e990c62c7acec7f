package licet.transparency.store;

import licet.runtime.failure.Deadline;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;

/** The events that have been acknowledged, and are still on their way to the index. */
public final class Backlog {
    private Backlog() {}

    /** Waits for those that were acknowledged before this call, also if they are refused, and returns whether they all arrived in time. */
    public static boolean awaitIndexed(Cluster cluster, Deadline deadline) {
        return awaitPassed(cluster, Group.LOG_INGEST, cluster.ends(Topic.APPLICATION_LOGS), deadline)
                && awaitPassed(cluster, Group.COMPLIANCE_CHECKER, cluster.ends(Topic.POLICY_LOG), deadline)
                && awaitPassed(cluster, Group.SLOW_LANE, cluster.ends(Topic.DEFERRED), deadline)
                && awaitPassed(cluster, Group.INDEXER, cluster.ends(Topic.RESULTS, Topic.REJECTED), deadline);
    }

    /** Whether one stage has committed up to some offsets in time. */
    public static boolean awaitPassed(Cluster cluster, Group stage, Offsets target, Deadline deadline) {
        return cluster.awaitCommitted(stage, target, deadline).reach(target);
    }
}
