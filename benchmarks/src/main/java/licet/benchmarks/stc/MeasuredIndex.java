package licet.benchmarks.stc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.Pacing;
import licet.policy.json.Json;

/** The measured platform's indices of results, read directly from Elasticsearch. */
final class MeasuredIndex {
    private final MeasuredPlatform licet;
    private final HttpEndpoint elasticsearch;
    private final String path;

    MeasuredIndex(MeasuredPlatform licet) {
        this.licet = licet;
        elasticsearch = licet.servers.elasticsearch();
        path = "/" + licet.resultsStem() + "*";
    }

    void drop() throws IOException {
        licet.servers.dropIndices(licet.resultsStem());
    }

    /** How many documents have been written, searchable or not. */
    long written() throws IOException {
        return statistics("indexing").at("/indexing/index_total").asLong();
    }

    /** Waits until a search finds {@code count} documents. */
    void await(long count) throws IOException {
        licet.await("documents", count, this::written);
        licet.await("searchable documents", count, () -> {
            elasticsearch.json("POST", path + "/_refresh", "");
            return elasticsearch.json(path + "/_count").path("count").asLong();
        });
    }

    /** Merges each shard into one segment. */
    void merge() throws IOException {
        elasticsearch.json("POST", path + "/_forcemerge?max_num_segments=1", "");
    }

    /** The size of the primary shards, once their merges have ended. */
    long bytes() throws IOException {
        do {
            elasticsearch.json("POST", path + "/_flush", "");
            Pacing.sleep(200);
        } while (statistics("merge").at("/merges/current").asInt() > 0);
        elasticsearch.json("POST", path + "/_refresh", "");
        elasticsearch.json("POST", path + "/_flush", "");
        // Elasticsearch caches the store's size for ten seconds, so the sizes of the segment files are added up
        // instead.
        return elasticsearch
                .json(path + "/_stats/segments?include_segment_file_sizes")
                .at("/_all/primaries/segments/file_sizes")
                .valueStream()
                .mapToLong(kind -> kind.path("size_in_bytes").asLong())
                .sum();
    }

    /** Returns those of the given identities that a search finds now. */
    List<String> find(Collection<String> identities) throws IOException {
        ObjectNode search = Json.object().put("size", identities.size()).put("stored_fields", "_id");
        identities.forEach(search.putObject("query").putObject("ids").putArray("values")::add);
        try {
            return elasticsearch
                    .json("POST", path + "/_search?filter_path=hits.hits._id", search.toString())
                    .findValuesAsText("_id");
        } catch (HttpEndpoint.ServerBusy e) {
            // The month's index is being created.
            return List.of();
        }
    }

    private JsonNode statistics(String kind) throws IOException {
        return elasticsearch.json(path + "/_stats/" + kind).at("/_all/primaries");
    }
}
