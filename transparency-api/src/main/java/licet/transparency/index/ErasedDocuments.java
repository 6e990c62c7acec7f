package licet.transparency.index;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import licet.runtime.consentlog.Change;
import licet.transparency.index.Indices.Family;

/** Selects the documents that are about some subjects, and those that erasures cover. */
public final class ErasedDocuments {
    public static final String EARLIEST = Documents.SEARCH + ".earliest";

    /** Each erasure is up to three clauses, and Elasticsearch may allow as few as 1,024. */
    private static final int ERASURES_PER_QUERY = 200;

    private ErasedDocuments() {}

    /** The documents of a family that are about any of some subjects. */
    public static Query about(Family family, Collection<String> pseudonyms) {
        return switch (family) {
            case RESULTS, VERSIONS -> Queries.anyOf(Documents.SEARCH + ".subject", pseudonyms);
            case REJECTED ->
                Queries.any(List.of(
                        Queries.anyOf("subject", pseudonyms),
                        Queries.anyOf(Documents.SEARCH + ".mentions", pseudonyms)));
            case AUDIT, CHANGES -> Queries.anyOf("subjects", pseudonyms);
        };
    }

    /** Queries that together select what erasures cover in a family with personal data. */
    static List<Query> covered(Family family, List<Change.Erasure> erasures, boolean fresh) {
        return Lists.partition(erasures, ERASURES_PER_QUERY).stream()
                .map(some -> Queries.any(some.stream()
                        .map(erasure -> Queries.all(
                                List.of(about(family, List.of(erasure.pseudonym())), inTime(family, erasure, fresh))))
                        .toList()))
                .toList();
    }

    private static Query inTime(Family family, Change.Erasure erasure, boolean fresh) {
        if (family == Family.REJECTED) {
            return Queries.during(null, fresh ? null : erasure.at() + Documents.IN_FLIGHT_MILLIS);
        }
        List<Query> times = new ArrayList<>(List.of(Query.of(query ->
                query.range(range -> range.date(date -> date.field(EARLIEST).lte(Long.toString(erasure.at())))))));
        if (family == Family.VERSIONS && !erasure.ahead().isEmpty()) {
            times.add(Queries.anyOf(
                    EARLIEST, erasure.ahead().stream().map(String::valueOf).toList()));
        }
        return Queries.any(times);
    }
}
