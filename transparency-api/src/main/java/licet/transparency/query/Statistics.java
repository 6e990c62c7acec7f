package licet.transparency.query;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregate;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch.core.msearch.MultisearchBody;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import licet.policy.json.Json;
import licet.policy.model.Event;
import licet.policy.verdict.Reason;
import licet.transparency.index.Indices;
import licet.transparency.index.Queries;
import org.jspecify.annotations.Nullable;

/** Counts the results and consent versions that a filter selects. */
final class Statistics {
    private static final String TURNED = "turnedCompliant";

    private final Indices indices;

    Statistics(Indices indices) {
        this.indices = indices;
    }

    ObjectNode of(Filter filter, List<StatisticsSection> sections) {
        Map<String, Aggregation> wanted = new TreeMap<>(Map.of("reason", byValue("reason"), "type", byValue("type")));
        wanted.put(TURNED, Aggregation.of(aggregation -> aggregation.filter(Queries.TURNED_COMPLIANT)));
        sections.forEach(section -> wanted.putAll(section.aggregations()));
        Map<String, Aggregate> found = indices.aggregate(
                filter.routing(),
                MultisearchBody.of(
                        search -> search.size(0).query(filter.results()).aggregations(wanted)),
                MultisearchBody.of(
                        search -> search.size(0).query(filter.versions()).aggregations("effect", byValue("effect"))));
        Map<String, Long> types = counts(found.get("type"));
        Map<String, Long> effects = counts(found.get("effect"));
        Aggregate turned = found.get(TURNED);
        ObjectNode statistics = verdicts(counts(found.get("reason")))
                .put(TURNED, turned == null ? 0 : turned.filter().docCount())
                .put("processingEvents", types.getOrDefault(Event.Type.PROCESSING.key(), 0L))
                .put("sharingEvents", types.getOrDefault(Event.Type.SHARING.key(), 0L))
                .put("consents", effects.getOrDefault("grant", 0L))
                .put("revocations", effects.getOrDefault("withdrawal", 0L));
        sections.forEach(section -> section.addTo(statistics, found));
        return statistics;
    }

    private static ObjectNode verdicts(Map<String, Long> byReason) {
        ObjectNode reasons = Json.object();
        long events = 0;
        long passed = 0;
        for (Reason reason : Reason.values()) {
            long count = byReason.getOrDefault(reason.key(), 0L);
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
                .put("otherBasisEvents", byReason.getOrDefault(Reason.OTHER_BASIS.key(), 0L))
                .set("reasons", reasons);
    }

    /** For a field that has only a few values. */
    private static Aggregation byValue(String field) {
        return Aggregation.of(
                aggregation -> aggregation.terms(terms -> terms.field(field).size(100)));
    }

    /** A search over no index at all has no aggregates. */
    private static Map<String, Long> counts(@Nullable Aggregate byValue) {
        Map<String, Long> counts = new HashMap<>();
        if (byValue != null) {
            byValue.sterms()
                    .buckets()
                    .array()
                    .forEach(bucket -> counts.put(bucket.key().stringValue(), bucket.docCount()));
        }
        return counts;
    }

    private static @Nullable Double percent(long part, long whole) {
        return whole == 0 ? null : 100.0 * part / whole;
    }
}
