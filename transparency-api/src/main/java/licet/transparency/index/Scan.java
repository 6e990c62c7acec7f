package licet.transparency.index;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Consumer;
import licet.policy.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Reads all that a query selects, as it was at one moment, and a few megabytes at a time. It goes in the order of storage:
 * a {@link Page} by time must sort all the rest, and unpacks a compressed block for each document.
 */
public final class Scan implements AutoCloseable {
    /** A document, and the version under which it is stored. */
    public record Found(String id, long version, @Nullable String routing, ObjectNode source) {
        static Found of(JsonNode hit) {
            return new Found(
                    hit.path("_id").asText(),
                    hit.path("_version").asLong(),
                    hit.path("_routing").textValue(),
                    (ObjectNode) hit.path("_source"));
        }
    }

    private static final int BATCH = 1_000;
    /** With a {@code filter_path}, Elasticsearch would write each document anew, and round its fractions. */
    private static final String SEARCH = "/_search?allow_partial_search_results=false";

    private final Indices indices;
    private final ObjectNode search = Json.object();
    private final ObjectNode view;

    /** The sizes of the documents that come next. */
    private List<JsonNode> ahead = List.of();

    private @Nullable Hits last;
    private boolean lastBatch;

    /**
     * Fixes the moment.
     *
     * @param shards a parameter that narrows the scan to some shards, such as {@code routing=1f}; null for all
     * @param life how long the scan lasts while it is not used, such as {@code 90s}
     */
    public Scan(Indices indices, String pattern, @Nullable String shards, Query query, String life) {
        this.indices = indices;
        String opening = "/" + pattern + "/_pit?keep_alive=" + life + (shards == null ? "" : "&" + shards);
        view = search.putObject("pit").put("keep_alive", life).set("id", indices.openView(opening));
        search.putRawValue("query", Queries.json(query)).put("track_total_hits", false);
        search.putArray("sort").add("_doc");
    }

    /** Empty after the last document. */
    public List<Found> next() {
        if (ahead.isEmpty() && !lastBatch) {
            ahead = Hits.sizes(indices, SEARCH, search.without("version"), BATCH)
                    .list();
            lastBatch = ahead.size() < BATCH;
        }
        if (ahead.isEmpty()) {
            return List.of();
        }
        int count = Math.max(1, last == null ? Hits.fitting(ahead, Hits.PAGE_BYTES) : last.fittingNext(ahead));
        Hits hits = Hits.read(indices, SEARCH, search.put("version", true), count);
        last = new Hits(List.of(), hits.bytes(), hits.whole(), Json.object());
        if (hits.rest().has("pit_id")) {
            view.set("id", hits.rest().get("pit_id"));
        }
        ahead = ahead.subList(hits.list().size(), ahead.size());
        search.set("search_after", hits.list().get(hits.list().size() - 1).path("sort"));
        return hits.list().stream().map(Found::of).toList();
    }

    /** Reads the rest. */
    public void forEach(Consumer<Found> reader) {
        for (List<Found> batch = next(); !batch.isEmpty(); batch = next()) {
            batch.forEach(reader);
        }
    }

    @Override
    public void close() {
        indices.closeView(view.path("id").asText());
    }
}
