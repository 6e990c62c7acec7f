package licet.transparency.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Works out aggregates in the plainest way. */
final class MemoryAggregates {
    private MemoryAggregates() {}

    static Counts count(List<StoredDocument> documents, List<Aggregate<?>> aggregates) {
        Map<Aggregate<?>, Object> values = new HashMap<>();
        aggregates.forEach(aggregate -> values.put(aggregate, value(documents, aggregate)));
        return new Counts(documents.size(), values);
    }

    private static Object value(List<StoredDocument> documents, Aggregate<?> aggregate) {
        if (aggregate instanceof Aggregate.Matching matching) {
            return count(documents.stream().filter(matching.condition()::test).toList(), matching.within());
        } else if (aggregate instanceof Aggregate.Distinct distinct) {
            return (long) groups(documents, distinct.field()).size();
        } else if (aggregate instanceof Aggregate.Minimum minimum) {
            return numbers(documents, minimum.field()).min().orElse(0);
        } else if (aggregate instanceof Aggregate.Maximum maximum) {
            return numbers(documents, maximum.field()).max().orElse(0);
        } else if (aggregate instanceof Aggregate.MostFrequent top) {
            var groups = groups(documents, top.field()).entrySet().stream()
                    .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
                    .toList();
            return new Aggregate.Ranking(
                    rows(groups.stream().limit(top.limit()), top),
                    groups.stream()
                            .skip(top.limit())
                            .mapToLong(group -> group.getValue().size())
                            .sum(),
                    true);
        } else if (aggregate instanceof Aggregate.InOrder next) {
            return rows(
                    groups(documents, next.field())
                            .tailMap(Objects.toString(next.after(), ""), false)
                            .entrySet()
                            .stream()
                            .limit(next.limit()),
                    next);
        }
        throw new UnsupportedOperationException("no test without a server needs " + aggregate);
    }

    private static LongStream numbers(List<StoredDocument> documents, Field field) {
        return documents.stream().flatMap(field::valuesIn).mapToLong(JsonNode::asLong);
    }

    private static NavigableMap<String, List<StoredDocument>> groups(List<StoredDocument> documents, Field field) {
        NavigableMap<String, List<StoredDocument>> groups = new TreeMap<>();
        documents.forEach(document -> field.valuesIn(document)
                .map(JsonNode::asText)
                .distinct()
                .forEach(value -> groups.computeIfAbsent(value, first -> new ArrayList<>())
                        .add(document)));
        return groups;
    }

    private static Map<String, Counts> rows(
            Stream<Map.Entry<String, List<StoredDocument>>> groups, Aggregate.Grouping grouping) {
        Map<String, Counts> rows = new LinkedHashMap<>();
        groups.forEachOrdered(group -> rows.put(group.getKey(), count(group.getValue(), grouping.within())));
        return rows;
    }
}
