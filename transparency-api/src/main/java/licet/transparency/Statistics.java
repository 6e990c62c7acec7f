package licet.transparency;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import licet.policy.json.Json;
import licet.policy.model.Event;
import licet.policy.verdict.Reason;
import org.jspecify.annotations.Nullable;

/** Counts the results and consent versions that a filter selects. */
final class Statistics {
    private final Indices indices;

    Statistics(Indices indices) {
        this.indices = indices;
    }

    ObjectNode of(Filter filter) {
        Map<String, Long> results = count(Indices.Family.RESULTS, filter.results(), filter, "reason", "type");
        Map<String, Long> versions = count(Indices.Family.VERSIONS, filter.versions(), filter, "effect");
        ObjectNode reasons = Json.object();
        long events = 0;
        long passed = 0;
        for (Reason reason : Reason.values()) {
            long count = results.getOrDefault(reason.key(), 0L);
            reasons.put(reason.key(), count);
            events += count;
            passed += reason.compliant() ? count : 0;
        }
        return Json.object()
                .put("events", events)
                .put("passed", passed)
                .put("failed", events - passed)
                .put("passedPercent", percent(passed, events))
                .put("failedPercent", percent(events - passed, events))
                .put("processingEvents", results.getOrDefault(Event.Type.PROCESSING.key(), 0L))
                .put("sharingEvents", results.getOrDefault(Event.Type.SHARING.key(), 0L))
                .put("consents", versions.getOrDefault("grant", 0L))
                .put("revocations", versions.getOrDefault("withdrawal", 0L))
                .set("reasons", reasons);
    }

    /** By value, over fields that have a few values each and none in common. */
    private Map<String, Long> count(Indices.Family family, Query query, Filter filter, String... fields) {
        Map<String, Aggregation> aggregations = new HashMap<>();
        for (String field : fields) {
            aggregations.put(
                    field,
                    Aggregation.of(aggregation ->
                            aggregation.terms(terms -> terms.field(field).size(100))));
        }
        Map<String, Long> counts = new HashMap<>();
        indices.search(
                        family,
                        search -> search.size(0)
                                .query(query)
                                .routing(filter.routing())
                                .aggregations(aggregations))
                .aggregations()
                .values()
                .forEach(found -> found.sterms()
                        .buckets()
                        .array()
                        .forEach(bucket -> counts.put(bucket.key().stringValue(), bucket.docCount())));
        return counts;
    }

    private static @Nullable Double percent(long part, long whole) {
        return whole == 0 ? null : 100.0 * part / whole;
    }
}
