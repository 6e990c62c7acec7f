package licet.runtime.monitoring;

import java.util.List;

/**
 * Elasticsearch at one moment.
 *
 * @param health that of the installation's indices: one of {@link #HEALTHS}
 * @param outdatedResults how many results were judged by an earlier edition of the rules
 * @param nearWatermark the nodes whose disks will soon be too full for new shards
 * @param missingVoters how many of the nodes that elect the master are away. The indices turn green again without them.
 */
public record ElasticsearchState(
        String health,
        int nodes,
        List<Disk> disks,
        long outdatedResults,
        List<String> nearWatermark,
        long missingVoters) {
    /** From best to worst. */
    static final List<String> HEALTHS = List.of("green", "yellow", "red", "unreachable");

    public static final ElasticsearchState UNREACHABLE =
            new ElasticsearchState("unreachable", 0, List.of(), 0, List.of(), 0);
}
