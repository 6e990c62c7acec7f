package licet.runtime.monitoring;

import java.util.List;

/**
 * Elasticsearch at one moment.
 *
 * @param health that of the installation's indices: one of {@link #HEALTHS}
 */
public record ElasticsearchState(String health, int nodes, List<Disk> disks) {
    /** From best to worst. */
    static final List<String> HEALTHS = List.of("green", "yellow", "red", "unreachable");

    public static final ElasticsearchState UNREACHABLE = new ElasticsearchState("unreachable", 0, List.of());
}
