package licet.transparency.applications;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.Counts;
import licet.transparency.store.Field;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Scan;
import licet.transparency.store.Selection;
import licet.transparency.store.StoredDocument;

/** Groups results into uses: the events of one application that state the same. */
final class Uses {
    /** Each time is up to two clauses, and Elasticsearch may allow as few as 1,024. */
    private static final int USES_AT_ONCE = 400;

    /** One result may have a megabyte. */
    private static final int SAMPLES_AT_ONCE = 25;

    /** {@code sample} is any one of its results. */
    record Use(String id, JsonNode sample, Tally tally) {}

    /** Some events, the violations among them, and the time of the latest. */
    record Tally(long events, long violations, long last) {
        static final Tally NONE = new Tally(0, 0, 0);

        static Tally of(Counts counts) {
            return new Tally(counts.total(), counts.get(Aggregate.VIOLATIONS).total(), counts.get(Aggregate.LAST));
        }

        Tally plus(Tally other) {
            return new Tally(events + other.events, violations + other.violations, Math.max(last, other.last));
        }
    }

    private Uses() {}

    /**
     * Visits the uses with most events first, up to a limit.
     *
     * @return the number of events that belong to none of those
     */
    static long visit(ResultStore store, Selection results, int limit, Consumer<Use> visitor) {
        var uses = new Aggregate.MostFrequent(Field.USE, limit, Aggregate.VIOLATIONS, Aggregate.LAST);
        Counts all = store.count(results, uses);
        long left = all.total();
        for (List<Map.Entry<String, Counts>> some :
                Iterables.partition(all.get(uses).rows().entrySet(), USES_AT_ONCE)) {
            Map<String, JsonNode> samples = scanned(store, results, some);
            for (List<Map.Entry<String, Counts>> few : Lists.partition(some, SAMPLES_AT_ONCE)) {
                for (Use use : sampled(store, results, few, samples)) {
                    visitor.accept(use);
                    left -= use.tally.events;
                }
            }
        }
        return left;
    }

    /** A few uses, each with the sample that is at hand, which it takes, or with one that is searched for. */
    private static List<Use> sampled(
            ResultStore store, Selection results, List<Map.Entry<String, Counts>> few, Map<String, JsonNode> samples) {
        store.sample(few.stream()
                        .filter(use -> !samples.containsKey(use.getKey()))
                        .map(use -> latest(results, List.of(use)))
                        .toList())
                .forEach(found -> found.ifPresent(result -> samples.put(useOf(result), result.content())));
        return few.stream()
                .filter(use -> samples.containsKey(use.getKey()))
                .map(use ->
                        new Use(use.getKey(), requireNonNull(samples.remove(use.getKey())), Tally.of(use.getValue())))
                .toList();
    }

    /** Samples of as many uses as one read of a few megabytes finds. That is most often all, and far quicker than a search for each. */
    private static Map<String, JsonNode> scanned(
            ResultStore store, Selection results, List<Map.Entry<String, Counts>> uses) {
        Map<String, JsonNode> samples = new HashMap<>();
        if (uses.size() > SAMPLES_AT_ONCE) {
            try (Scan scan = store.scan(latest(results, uses))) {
                scan.next().forEach(result -> samples.putIfAbsent(useOf(result), result.content()));
            }
        }
        return samples;
    }

    /** The times find documents through the index, which the uses alone could not. */
    private static Selection latest(Selection results, List<Map.Entry<String, Counts>> uses) {
        return results.and(Condition.anyOf(
                        Field.TIME,
                        Lists.transform(
                                uses, use -> use.getValue().get(Aggregate.LAST).toString())))
                .and(Condition.anyOf(Field.USE, Lists.transform(uses, Map.Entry::getKey)));
    }

    private static String useOf(StoredDocument result) {
        return Field.USE.valuesIn(result).findFirst().map(JsonNode::asText).orElse("");
    }
}
