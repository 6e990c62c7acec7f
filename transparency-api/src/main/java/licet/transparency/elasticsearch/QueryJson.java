package licet.transparency.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import licet.policy.json.Json;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.Counts;
import licet.transparency.store.Field;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Says conditions and aggregates in Elasticsearch's query language, and reads its answers to the latter. */
final class QueryJson {
    /** So few values are counted quicker as they come than through a table of all that the field has. */
    private static final int FEW = 100;

    private QueryJson() {}

    static ObjectNode query(Condition condition) {
        ObjectNode query = Json.object();
        if (condition instanceof Condition.AnyOf any && any.values().size() == 1) {
            // Elasticsearch knows how many documents have one term, but counts those of a list one by one, however
            // short it is.
            query.putObject("term")
                    .put(any.field().path(), any.values().iterator().next());
        } else if (condition instanceof Condition.AnyOf any) {
            any.values().forEach(query.putObject("terms").putArray(any.field().path())::add);
        } else if (condition instanceof Condition.Resembling like) {
            query.putObject("term")
                    .putObject(like.field().path())
                    .put("value", like.value())
                    .put("case_insensitive", true);
        } else if (condition instanceof Condition.Before before) {
            query.putObject("range").putObject(before.field().path()).put("lt", before.bound());
        } else if (condition instanceof Condition.Stated stated) {
            query.putObject("exists").put("field", stated.field().path());
        } else if (condition instanceof Condition.Between range) {
            query.putObject("range")
                    .putObject(range.field().path())
                    .put("gte", Objects.toString(range.from(), null))
                    .put("lt", Objects.toString(range.to(), null));
        } else if (condition instanceof Condition.AllOf all && !all.parts().isEmpty()) {
            query.putObject("bool").putArray("filter").addAll(Lists.transform(all.parts(), QueryJson::query));
        } else if (condition instanceof Condition.Either either
                && !either.parts().isEmpty()) {
            query.putObject("bool")
                    .put("minimum_should_match", 1)
                    .putArray("should")
                    .addAll(Lists.transform(either.parts(), QueryJson::query));
        } else if (condition instanceof Condition.Not not) {
            query.putObject("bool").set("must_not", query(not.negated()));
        } else {
            query.putObject(condition instanceof Condition.AllOf ? "match_all" : "match_none");
        }
        return query;
    }

    /** The subject whom all documents that meet a condition are about, so that one shard has them; null if there is none. */
    static @Nullable String onlySubject(Condition condition) {
        if (condition instanceof Condition.AllOf all) {
            return all.parts().stream()
                    .map(QueryJson::onlySubject)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        return condition instanceof Condition.AnyOf any
                        && any.field() == Field.SUBJECT
                        && any.values().size() == 1
                ? any.values().iterator().next()
                : null;
    }

    /** Adds aggregations to a search or to another aggregation. Each is named for its position. */
    static ObjectNode withAggregations(ObjectNode outer, List<Aggregate<?>> aggregates) {
        for (int i = 0; i < aggregates.size(); i++) {
            outer.withObjectProperty("aggs")
                    .set("a" + i, withAggregations(aggregation(aggregates.get(i)), within(aggregates.get(i))));
        }
        return outer;
    }

    private static ObjectNode aggregation(Aggregate<?> aggregate) {
        ObjectNode json = Json.object();
        if (aggregate instanceof Aggregate.Matching matching) {
            json.set("filter", query(matching.condition()));
        } else if (aggregate instanceof Aggregate.Distinct distinct) {
            ObjectNode cardinality =
                    on(json, "cardinality", distinct.field()).put("precision_threshold", distinct.exactUpTo());
            if (distinct.exactUpTo() <= FEW) {
                cardinality.put("execution_hint", "direct");
            }
        } else if (aggregate instanceof Aggregate.Minimum minimum) {
            on(json, "min", minimum.field());
        } else if (aggregate instanceof Aggregate.Maximum maximum) {
            on(json, "max", maximum.field());
        } else if (aggregate instanceof Aggregate.MostFrequent top) {
            ObjectNode terms =
                    on(json, "terms", top.field()).put("size", top.limit()).put("shard_size", top.candidates());
            if (top.field() == Field.SUBJECT) {
                // The table of all subjects would have to be built again after every refresh.
                terms.put("execution_hint", "map");
            }
        } else if (aggregate instanceof Aggregate.InOrder next) {
            ObjectNode composite = json.putObject("composite").put("size", next.limit());
            on(composite.putArray("sources").addObject().putObject("value"), "terms", next.field());
            if (next.after() != null) {
                composite.putObject("after").put("value", next.after());
            }
        } else if (aggregate instanceof Aggregate.Histogram histogram) {
            on(json, "date_histogram", Field.TIME)
                    .put(
                            "calendar_interval",
                            StringUtils.chop(histogram.unit().name()).toLowerCase(Locale.ROOT))
                    .put("time_zone", histogram.zone().getId())
                    .put("min_doc_count", 0)
                    .putObject("extended_bounds")
                    .put("min", histogram.first())
                    .put("max", histogram.last());
        }
        return json;
    }

    private static List<Aggregate<?>> within(Aggregate<?> aggregate) {
        return aggregate instanceof Aggregate.Grouping grouping ? grouping.within() : List.of();
    }

    private static ObjectNode on(ObjectNode aggregation, String type, Field field) {
        return aggregation.putObject(type).put("field", field.path());
    }

    /** A search over no index at all has no aggregations, so each then reads as empty. */
    static Counts counts(long total, JsonNode answers, List<Aggregate<?>> asked) {
        Map<Aggregate<?>, Object> values = new HashMap<>();
        for (int i = 0; i < asked.size(); i++) {
            values.put(asked.get(i), value(asked.get(i), answers.path("a" + i)));
        }
        return new Counts(total, values);
    }

    private static Object value(Aggregate<?> aggregate, JsonNode answer) {
        Function<JsonNode, Counts> bucket =
                found -> counts(found.path("doc_count").asLong(), found, within(aggregate));
        if (aggregate instanceof Aggregate.Matching) {
            return bucket.apply(answer);
        } else if (aggregate instanceof Aggregate.MostFrequent) {
            return new Aggregate.Ranking(
                    buckets(answer, JsonNode::asText, bucket),
                    answer.path("sum_other_doc_count").asLong(),
                    answer.path("doc_count_error_upper_bound").asLong() == 0);
        } else if (aggregate instanceof Aggregate.InOrder) {
            return buckets(answer, key -> key.path("value").asText(), bucket);
        } else if (aggregate instanceof Aggregate.Histogram) {
            return buckets(answer, JsonNode::asLong, bucket);
        }
        return answer.path("value").asLong();
    }

    private static <K> Map<K, Counts> buckets(
            JsonNode answer, Function<JsonNode, K> key, Function<JsonNode, Counts> counts) {
        Map<K, Counts> buckets = new LinkedHashMap<>();
        answer.path("buckets").forEach(bucket -> buckets.put(key.apply(bucket.path("key")), counts.apply(bucket)));
        return buckets;
    }
}
