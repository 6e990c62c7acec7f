package licet.transparency.query;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregate;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch._types.aggregations.MultiBucketBase;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import licet.transparency.index.Queries;

/** A part of the statistics that a request may ask for. All parts come from one search, so their figures agree. */
interface StatisticsSection {
    /** What to ask of the results, under names that no other section uses. */
    Map<String, Aggregation> aggregations();

    void addTo(ObjectNode statistics, Map<String, Aggregate> found);

    /** What to ask within each bucket, for {@link #count}. It doubles the cost, and among violations it may be left out. */
    static Map<String, Aggregation> passed() {
        return Map.of("passed", Aggregation.of(aggregation -> aggregation.filter(Queries.is("compliant", "true"))));
    }

    static void count(MultiBucketBase bucket, ObjectNode into) {
        Aggregate compliant = bucket.aggregations().get("passed");
        long passed = compliant == null ? 0 : compliant.filter().docCount();
        into.put("events", bucket.docCount()).put("passed", passed).put("failed", bucket.docCount() - passed);
    }
}
