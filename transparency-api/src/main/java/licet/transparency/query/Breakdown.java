package licet.transparency.query;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregate;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.model.Refusal;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.http.Call;
import licet.transparency.index.Documents;
import licet.transparency.index.Queries;
import org.apache.commons.lang3.StringUtils;

/** Results by the values of one of their fields, most events first. An event counts under each term that it states. */
record Breakdown(String by, boolean onlyViolations, Vocabulary vocabulary) implements StatisticsSection {
    private static final List<String> DIMENSIONS =
            List.of("process", "purpose", "data", "processing", "recipient", "storage", "reason");
    private static final int MAX_ROWS = 100;

    /** Counts are exact as long as every shard reports all of its values. */
    private static final int MAX_VALUES_PER_SHARD = 100_000;

    static List<StatisticsSection> of(Call call, Vocabulary vocabulary) {
        return Choices.many(call, "by", DIMENSIONS).stream()
                .<StatisticsSection>map(
                        by -> new Breakdown(by, call.queries("compliant").equals(List.of("false")), vocabulary))
                .toList();
    }

    @Override
    public Map<String, Aggregation> aggregations() {
        String field = isAttribute() ? Documents.SEARCH + "." + by : by;
        return Map.of(
                "by-" + by,
                Aggregation.of(aggregation -> aggregation
                        .terms(terms -> terms.field(field).size(MAX_ROWS).shardSize(MAX_VALUES_PER_SHARD))
                        .aggregations(onlyViolations ? Map.of() : StatisticsSection.passed())),
                "without-" + by,
                Aggregation.of(aggregation -> aggregation.filter(Queries.not(Queries.has(field)))));
    }

    @Override
    public void addTo(ObjectNode statistics, Map<String, Aggregate> found) {
        ArrayNode rows = statistics.withObjectProperty("breakdowns").putArray(by);
        ObjectNode remainder = statistics
                .withObjectProperty("remainders")
                .putObject(by)
                .put("other", 0)
                .put("unstated", 0);
        Aggregate values = found.get("by-" + by);
        if (values == null) {
            return;
        }
        if (Objects.requireNonNullElse(values.sterms().docCountErrorUpperBound(), 0L) != 0) {
            throw new Refusal(
                    "by",
                    by + " has more than " + MAX_VALUES_PER_SHARD
                            + " values, too many to count exactly; narrow the filters");
        }
        values.sterms()
                .buckets()
                .array()
                .forEach(bucket ->
                        StatisticsSection.count(bucket, name(bucket.key().stringValue(), rows.addObject())));
        remainder
                .put("other", values.sterms().sumOtherDocCount())
                .put(
                        "unstated",
                        requireNonNull(found.get("without-" + by)).filter().docCount());
    }

    /** The key is what the filter of the same name takes. */
    private ObjectNode name(String value, ObjectNode row) {
        if (isAttribute()) {
            return row.put("key", vocabulary.shortName(Spelling.iri(value)))
                    .put("label", new PlainWords(vocabulary).label(value));
        }
        return row.put("key", value)
                .put("label", by.equals("reason") ? StringUtils.capitalize(value.replace('-', ' ')) : value);
    }

    private boolean isAttribute() {
        return PolicyJson.isAttribute(by);
    }
}
