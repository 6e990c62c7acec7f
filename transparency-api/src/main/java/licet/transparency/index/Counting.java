package licet.transparency.index;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.util.List;
import licet.policy.json.Json;
import org.jspecify.annotations.Nullable;

/** A search that only counts, written as JSON. Aggregations that nest are far shorter so than through the client's builders. */
public final class Counting {
    /** People are counted exactly up to about so many, and beyond that to within one in a hundred. */
    public static final int EXACT = 40_000;

    private final Indices.Family family;
    private final ObjectNode body = Json.object().put("size", 0).put("track_total_hits", true);

    public Counting(Indices.Family family, Query query) {
        this.family = family;
        body.putRawValue("query", Queries.json(query));
    }

    public static Counting results(Query... all) {
        return new Counting(Indices.Family.RESULTS, Queries.all(List.of(all)));
    }

    /** An aggregation, such as {@code of("min", field)}. */
    public static ObjectNode of(String type, String field) {
        ObjectNode aggregation = Json.object();
        aggregation.putObject(type).put("field", field);
        return aggregation;
    }

    /** The most frequent values of a field. */
    public static ObjectNode terms(String field, int size) {
        ObjectNode aggregation = of("terms", field);
        aggregation.withObjectProperty("terms").put("size", size).put("shard_size", 2 * size + 1_000);
        return aggregation;
    }

    /** The next values of a field, in their order. Each bucket has its value at {@code /key/value}. */
    public static ObjectNode inOrder(String field, int size, @Nullable String after) {
        ObjectNode aggregation = Json.object();
        ObjectNode composite = aggregation.putObject("composite").put("size", size);
        composite.putArray("sources").addObject().set("value", of("terms", field));
        if (after != null) {
            composite.putObject("after").put("value", after);
        }
        return aggregation;
    }

    /** The number of different values. */
    public static ObjectNode distinct(String field) {
        ObjectNode aggregation = of("cardinality", field);
        aggregation.withObjectProperty("cardinality").put("precision_threshold", EXACT);
        return aggregation;
    }

    public static ObjectNode filter(Query query) {
        return Json.object().putRawValue("filter", Queries.json(query));
    }

    /** Adds an aggregation within each bucket of another, and returns that. */
    public static ObjectNode within(ObjectNode outer, String name, ObjectNode inner) {
        outer.withObjectProperty("aggs").set(name, inner);
        return outer;
    }

    public Counting with(String name, ObjectNode aggregation) {
        within(body, name, aggregation);
        return this;
    }

    /** Stops after so many documents on each shard. */
    public Counting stoppingAfter(int documents) {
        body.put("terminate_after", documents);
        return this;
    }

    /** Also asks for one document, which is at {@code /hits/hits/0/_source}. */
    public Counting withAnyOne() {
        body.put("size", 1);
        return stoppingAfter(1);
    }

    /** Elasticsearch's reply. */
    public JsonNode ask(Indices indices) {
        return askAll(indices, List.of(this)).get(0);
    }

    /** The replies to several searches, which run side by side. */
    public static List<JsonNode> askAll(Indices indices, List<Counting> searches) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (Counting search : searches) {
            ObjectNode header = Json.object()
                    .put("index", indices.stem(search.family) + "*")
                    .put("allow_partial_search_results", false);
            for (ObjectNode line : List.of(header, search.body)) {
                lines.writeBytes(Json.bytes(line));
                lines.write('\n');
            }
        }
        return searches.isEmpty() ? List.of() : indices.searchAll(lines.toByteArray());
    }

    /** The number of documents that a search found. */
    public static long total(JsonNode reply) {
        return reply.at("/hits/total/value").asLong();
    }

    public static JsonNode buckets(JsonNode reply, String name) {
        return reply.path("aggregations").path(name).path("buckets");
    }

    public static long value(JsonNode reply, String name) {
        return reply.path("aggregations").path(name).path("value").asLong();
    }
}
