package licet.transparency.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import licet.policy.json.Json;
import licet.runtime.failure.Unavailable;
import licet.transparency.index.Indices.Family;
import org.jspecify.annotations.Nullable;

/** Finds single documents by their IDs. */
public final class DocumentLookup {
    private static final int LOOKUPS = 1_000;

    private final Indices indices;

    public DocumentLookup(Indices indices) {
        this.indices = indices;
    }

    /** The searchable document with an ID, in whichever of a family's indices. */
    public Optional<StoredDocument> find(Family family, String id, @Nullable String routing) {
        ObjectNode search = Json.object();
        search.withObject("/query/ids").putArray("values").add(id);
        String path = "/" + indices.stem(family) + "*/_search?allow_partial_search_results=false"
                + (routing == null ? "" : "&routing=" + routing);
        return Hits.read(indices, path, search, 1).list().stream()
                .findFirst()
                .map(hit -> new StoredDocument(family, id, (ObjectNode) hit.path("_source")));
    }

    /** Visits each of some documents with what is in its place now, or null. Unlike a search, this needs no refresh. */
    public void inPlaceOf(List<Document> documents, BiConsumer<Document, Scan.@Nullable Found> visitor) {
        Lists.partition(documents, LOOKUPS).forEach(some -> read(some, visitor));
    }

    /** Those of some documents whose place is empty, or holds an earlier version. */
    public List<Document> newer(List<Document> documents) {
        List<Document> newer = new ArrayList<>();
        for (List<Document> some : Lists.partition(documents, LOOKUPS)) {
            JsonNode found =
                    indices.call("POST", "/_mget?_source=false", places(some)).path("docs");
            for (int i = 0; i < some.size(); i++) {
                if (!exists(found.path(i))
                        || found.get(i).path("_version").asLong() < some.get(i).version()) {
                    newer.add(some.get(i));
                }
            }
        }
        return newer;
    }

    private void read(List<Document> documents, BiConsumer<Document, Scan.@Nullable Found> visitor) {
        // What is in a document's place is most often about as large as that document.
        Optional<JsonNode> reply = documents.size() == 1
                ? Optional.of(indices.call("POST", "/_mget", places(documents)))
                : documents.stream()
                                        .mapToLong(document -> document.source().length)
                                        .sum()
                                > Hits.PAGE_BYTES / 2
                        ? Optional.empty()
                        : indices.callWithin(Hits.PAGE_BYTES, "POST", "/_mget", places(documents));
        if (reply.isEmpty()) {
            read(documents.subList(0, documents.size() / 2), visitor);
            read(documents.subList(documents.size() / 2, documents.size()), visitor);
            return;
        }
        for (int i = 0; i < documents.size(); i++) {
            JsonNode found = reply.get().path("docs").path(i);
            visitor.accept(documents.get(i), exists(found) ? Scan.Found.of(found) : null);
        }
    }

    private static boolean exists(JsonNode found) {
        String error = found.at("/error/type").asText();
        if (!found.has("found") && !error.equals("index_not_found_exception")) {
            throw new Unavailable("Elasticsearch answers " + error);
        }
        return found.path("found").asBoolean();
    }

    /** The body of a request for what is in the places of some documents. */
    public static ObjectNode places(List<Document> documents) {
        ObjectNode request = Json.object();
        ArrayNode places = request.putArray("docs");
        documents.forEach(document -> places.addObject()
                .put("_index", document.index())
                .put("_id", document.id())
                .put("routing", document.routing()));
        return request;
    }
}
