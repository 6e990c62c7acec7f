package licet.benchmarks.micro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import licet.benchmarks.harness.PlatformLoad;
import licet.policy.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * STC-bench's transparency queries, each as a request to the API and as the equivalent Elasticsearch search. Queries
 * that the API answers with the same request share a constant.
 */
enum PairedQuery {
    LATEST("Q1, Q6", "Q8, Q13", "events", "", ""),
    PERCENTAGES("Q2, Q3", "Q9, Q10", "stats", "", ""),
    PASSED("Q4", "Q11", "events", "compliant", "true"),
    FAILED("Q5", "Q12", "events", "compliant", "false"),
    APPLICATION("Q7", "Q14", "events", "process", "application-3");

    private static final String PAGE = """
            {"size": 100, "track_total_hits": true, "sort": [{"search.time": "desc"}, {"identity": "desc"}]}""";
    private static final String COUNTS = """
            {"size": 0, "aggs": {"reason": {"terms": {"field": "reason", "size": 100}}, "type": {"terms": {"field": "type"}}}}""";
    private static final String VERSIONS = """
            {"index": "licet-versions-v1-all"}""";
    private static final String EFFECTS = """
            {"size": 0, "aggs": {"effect": {"terms": {"field": "effect"}}}}""";

    /** One question in both forms. */
    record BothRequests(String apiPath, String searchPath, String search) {}

    private final String ofSubject;
    private final String ofController;
    private final String route;
    private final String field;
    private final String value;

    PairedQuery(String ofSubject, String ofController, String route, String field, String value) {
        this.ofSubject = ofSubject;
        this.ofController = ofController;
        this.route = route;
        this.field = field;
        this.value = value;
    }

    /** In this method and the following ones, a null subject stands for the controller, who asks about everyone. */
    String label(@Nullable String subject) {
        return subject == null ? ofController : ofSubject;
    }

    BothRequests request(@Nullable String subject) {
        String path = (subject == null ? "/v1/" : "/v1/subjects/" + subject + "/") + route;
        String routing = subject == null ? "" : "?routing=" + PlatformLoad.routing(subject);
        if (this == PERCENTAGES) {
            // Statistics count consents too, which are in an index of their own.
            String both = String.join("\n", "{}", search(COUNTS, subject), VERSIONS, search(EFFECTS, subject), "");
            return new BothRequests(path, "/" + PlatformLoad.INDEX + "/_msearch" + routing, both);
        }
        return new BothRequests(
                path + (field.isEmpty() ? "" : "?" + field + "=" + value),
                "/" + PlatformLoad.INDEX + "/_search" + routing,
                search(PAGE, subject));
    }

    private String search(String rest, @Nullable String subject) {
        ObjectNode search = (ObjectNode) Json.parse(rest);
        ArrayNode filters = search.putObject("query").putObject("bool").putArray("filter");
        if (subject != null) {
            filters.addObject().putObject("term").put("userID", subject);
        }
        if (!field.isEmpty()) {
            filters.addObject().putObject("term").put(field, value);
        }
        return search.toString();
    }

    /** Whether the two replies agree and are not empty. */
    boolean agree(JsonNode api, JsonNode search) {
        if (this == PERCENTAGES) {
            JsonNode commonest = search.at("/responses/0/aggregations/reason/buckets/0");
            return commonest.has("key")
                    && search.at("/responses/1/aggregations/effect/buckets/0/doc_count")
                            .equals(api.path("consents"))
                    && commonest
                            .get("doc_count")
                            .equals(api.path("reasons").get(commonest.get("key").asText()));
        }
        return !api.path("items").isEmpty()
                && api.path("total").equals(search.at("/hits/total/value"))
                && api.findValuesAsText("identity").equals(search.findValuesAsText("identity"));
    }
}
