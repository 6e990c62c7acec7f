package licet.transparency.query;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregate;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import licet.transparency.index.Counting;
import licet.transparency.index.Queries;

/** How many subjects the results are about, and how many of them a violation affected. */
record People() implements StatisticsSection {
    private static final String ALL = "subjects";
    private static final String AFFECTED = "subjectsAffected";

    @Override
    public Map<String, Aggregation> aggregations() {
        Aggregation subjects = Aggregation.of(aggregation ->
                aggregation.cardinality(count -> count.field("userID").precisionThreshold(Counting.EXACT)));
        return Map.of(
                ALL,
                subjects,
                AFFECTED,
                Aggregation.of(
                        aggregation -> aggregation.filter(Queries.VIOLATIONS).aggregations(ALL, subjects)));
    }

    @Override
    public void addTo(ObjectNode statistics, Map<String, Aggregate> found) {
        Aggregate affected = found.get(AFFECTED);
        statistics
                .put(ALL, count(found))
                .put(AFFECTED, affected == null ? 0 : count(affected.filter().aggregations()));
    }

    private static long count(Map<String, Aggregate> found) {
        Aggregate subjects = found.get(ALL);
        return subjects == null ? 0 : subjects.cardinality().value();
    }
}
