package licet.transparency.store;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.runtime.auth.Secret;
import licet.subjects.store.SubjectStore;

/** Finds and counts documents by person, where the store of results knows only IDs. Safe to share between threads. */
public record People(ResultStore results, SubjectStore subjects, Secret secret) {
    /** Up to so many IDs are all looked up, and of more about so many. */
    private static final int SAMPLE = 5_000;

    /** The results or versions under any of some IDs, and under an address in any spelling. */
    public Condition under(Collection<String> ids) {
        List<String> addresses = ids.stream()
                .filter(Links::isAddress)
                .map(Links::folded)
                .map(secret::pseudonym)
                .toList();
        Condition spelled = Condition.anyOf(Field.SUBJECT, ids);
        return addresses.isEmpty()
                ? spelled
                : new Condition.Either(List.of(spelled, Condition.anyOf(Field.ALSO, addresses)));
    }

    /** How many people some documents are about, given how many documents. Few are counted quicker by their IDs than by a sketch. */
    public long countIn(Selection documents, long total) {
        return count(
                documents,
                total <= SAMPLE
                        ? total
                        : results.count(documents, Aggregate.PEOPLE).get(Aggregate.PEOPLE));
    }

    /** How many people some documents are about, given how many IDs. It is exact up to 5,000 IDs, and beyond to about one in a hundred. */
    public long count(Selection documents, long ids) {
        int parts = (int) ((ids + SAMPLE - 1) / SAMPLE);
        if (ids < 2 || (parts > 1 && !subjects.persons().hasKin())) {
            return ids;
        }
        Set<String> sample = idsIn(documents, new Aggregate.Share(Field.SUBJECT, parts, 2 * SAMPLE));
        if (parts == 1) {
            return countOf(sample);
        }
        // Each ID counts as one person divided by the number of that person's IDs that occur.
        List<List<String>> kin = sample.stream().map(subjects.persons()::idsOf).toList();
        Set<String> others = kin.stream()
                .flatMap(own -> own.stream().skip(1))
                .limit(10L * SAMPLE)
                .collect(Collectors.toSet());
        Set<String> occurring = idsIn(
                documents.and(Condition.anyOf(Field.SUBJECT, others)),
                new Aggregate.Share(Field.SUBJECT, 1, 10 * SAMPLE));
        return Math.round(ids
                * kin.stream()
                        .mapToDouble(own -> 1.0
                                / (1
                                        + own.stream()
                                                .skip(1)
                                                .filter(occurring::contains)
                                                .count()))
                        .average()
                        .orElse(1));
    }

    public long countOf(Collection<String> ids) {
        return ids.stream().map(subjects.persons()::personOf).distinct().count();
    }

    /** A few known IDs that differ from one only in case. */
    public List<String> resembling(String id) {
        return Stream.of(Family.VERSIONS, Family.RESULTS)
                .flatMap(family -> idsIn(
                        family.where(new Condition.Resembling(Field.SUBJECT, id)),
                        new Aggregate.Share(Field.SUBJECT, 1, 5))
                        .stream())
                .filter(other -> !other.equals(id))
                .distinct()
                .toList();
    }

    private Set<String> idsIn(Selection documents, Aggregate.Share share) {
        return results.count(documents, share).get(share).rows().keySet();
    }
}
