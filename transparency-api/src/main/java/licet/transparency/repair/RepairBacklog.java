package licet.transparency.repair;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Supplier;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;

/**
 * Counts the records on the consent log whose effect on results may still be outstanding.
 *
 * <p>A count of 0 vouches for the figures beside it, so the log's end is fetched for every request. But commits only
 * advance: while the last one seen is still at the end, one request to Kafka is enough, and it runs during the search.
 */
public final class RepairBacklog {
    private static final String FIELD = "pendingRechecks";

    private final Cluster cluster;
    private volatile Offsets repaired = Offsets.NONE;

    public RepairBacklog(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Figures with the count, which is null if Kafka cannot say: no reason to withhold what the index knows. */
    public ObjectNode beside(Supplier<ObjectNode> figures) {
        Offsets before = repaired;
        Supplier<Offsets> asked = cluster.askEnds(Topic.CONSENTS);
        ObjectNode counted = figures.get();
        long pending;
        try {
            Offsets ends = asked.get();
            if (before.reach(ends)) {
                return counted.put(FIELD, 0);
            }
            Offsets now = cluster.committed(Group.REPAIR);
            repaired = now;
            pending = now.behind(ends);
        } catch (Unavailable e) {
            return counted.putNull(FIELD);
        }
        // The last repair may have ended after the figures were counted.
        return (pending == 0 ? figures.get() : counted).put(FIELD, pending);
    }
}
