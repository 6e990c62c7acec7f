package licet.transparency.maintenance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Consumer;
import licet.policy.json.Json;
import licet.runtime.failure.Unavailable;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.StoredDocument;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.http.ContentTooLongException;

/** Reads whole documents as they were at one moment, in the order of storage, with little memory however large they are. */
final class IndexDump {
    private static final int PAGE = 1_000;

    /** How long a view lasts unused. One that a killed command leaves holds up the next reindex for so long. */
    private static final String LIFE = "90s";

    private final Indices indices;
    private final Family family;

    IndexDump(Indices indices, Family family) {
        this.indices = indices;
        this.family = family;
    }

    /** All that has been stored in the family. */
    void all(Consumer<StoredDocument> reader) {
        matching(Json.object(), reader);
    }

    /** All in which a field does not have a value. */
    void without(String field, String value, Consumer<StoredDocument> reader) {
        ObjectNode search = Json.object();
        search.withObject("/query/bool/must_not/term").put(field, value);
        matching(search, reader);
    }

    private void matching(ObjectNode search, Consumer<StoredDocument> reader) {
        String pattern = indices.stem(family) + "*";
        if (!indices.members(family).isEmpty()) {
            indices.refresh(List.of(pattern));
            read("/" + pattern + "/_pit?keep_alive=" + LIFE, search, reader);
        }
    }

    /** The searchable documents that one shard has stored after a sequence number. */
    void since(String index, int shard, long sequence, Consumer<StoredDocument> reader) {
        ObjectNode search = Json.object();
        search.withObject("/query/range/_seq_no").put("gt", sequence);
        read("/" + index + "/_pit?keep_alive=" + LIFE + "&preference=_shards:" + shard, search, reader);
    }

    private void read(String opening, ObjectNode search, Consumer<StoredDocument> reader) {
        ObjectNode view = search.putObject("pit")
                .put("keep_alive", LIFE)
                .set("id", indices.call("POST", opening, null).path("id"));
        search.put("size", PAGE).put("track_total_hits", false).putArray("sort").add("_doc");
        try {
            JsonNode hits;
            do {
                JsonNode page = page(search);
                view.set("id", page.path("pit_id"));
                hits = page.path("hits").path("hits");
                for (JsonNode hit : hits) {
                    reader.accept(
                            new StoredDocument(family, hit.path("_id").asText(), (ObjectNode) hit.path("_source")));
                    search.set("search_after", hit.path("sort"));
                }
                // Grows again after large documents.
                search.put("size", Math.min(PAGE, hits.size() + hits.size() / 8 + 1));
            } while (!hits.isEmpty());
        } finally {
            indices.callIfFound("DELETE", "/_pit", view.retain("id"));
        }
    }

    private JsonNode page(ObjectNode search) {
        while (true) {
            try {
                return indices.call(
                        "POST",
                        "/_search?allow_partial_search_results=false&filter_path=pit_id,hits.hits._id,hits.hits._source,hits.hits.sort",
                        search);
            } catch (Unavailable e) {
                int size = search.path("size").asInt();
                if (size == 1 || ExceptionUtils.indexOfType(e, ContentTooLongException.class) < 0) {
                    throw e;
                }
                search.put("size", Math.max(1, size / 4));
            }
        }
    }
}
