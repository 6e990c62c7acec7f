package licet.transparency.applications;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import licet.transparency.index.Counting;
import licet.transparency.index.Documents;
import licet.transparency.index.Indices;
import licet.transparency.index.Queries;

/** Groups results into uses: the events of one application that state the same. */
final class Uses {
    /** One result may have a megabyte. */
    private static final int AT_ONCE = 25;

    /** {@code sample} is any one of its results. */
    record Use(JsonNode sample, long events, long violations, long last) {}

    private Uses() {}

    /**
     * Visits the uses with most events first, up to a limit.
     *
     * @return the number of events that belong to none of those
     */
    static long visit(Indices indices, Query results, int limit, Consumer<Use> visitor) {
        ObjectNode uses = Counting.terms(Documents.USE, limit);
        Counting.within(uses, "violations", Counting.filter(Queries.VIOLATIONS));
        Counting.within(uses, "last", Counting.of("max", Queries.TIME));
        JsonNode reply = Counting.results(results).with("uses", uses).ask(indices);
        long left = Counting.total(reply);
        for (List<JsonNode> some :
                Lists.partition(Counting.buckets(reply, "uses").valueStream().toList(), AT_ONCE)) {
            // The time finds a document through the index, which the use alone could not.
            Iterator<JsonNode> samples = Counting.askAll(
                            indices,
                            some.stream()
                                    .map(use -> Counting.results(
                                                    results,
                                                    Queries.during(last(use), last(use) + 1),
                                                    Queries.is(
                                                            Documents.USE,
                                                            use.path("key").asText()))
                                            .withAnyOne())
                                    .toList())
                    .iterator();
            for (JsonNode use : some) {
                if (samples.next().at("/hits/hits/0/_source") instanceof ObjectNode sample) {
                    long events = use.path("doc_count").asLong();
                    visitor.accept(new Use(
                            sample.without(Documents.SEARCH),
                            events,
                            use.at("/violations/doc_count").asLong(),
                            last(use)));
                    left -= events;
                }
            }
        }
        return left;
    }

    private static long last(JsonNode use) {
        return use.at("/last/value").asLong();
    }
}
