package licet.transparency.store;

import java.util.Collection;
import java.util.HexFormat;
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

    /** Of more IDs, a share of about so many is counted, which is right to within one in a hundred. */
    private static final int COUNTED = 40_000;

    /** So few IDs are always looked up. A report must not take the spellings of four addresses for five people. */
    private static final int FEW = 100;

    /** The share of the IDs that tells roughly how many there are. */
    private static final double GLIMPSE = 1.0 / 64;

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

    /**
     * How many people some results are about, given how many results. It is exact for up to 5,000 results, and beyond that right to about one
     * in a hundred. Where people are many, it reads only the results of a share of them.
     */
    public long countIn(Selection documents, long total) {
        if (total <= SAMPLE) {
            return total < 2 ? total : countOf(idsIn(documents, SAMPLE));
        }
        double share = total <= COUNTED ? 1 : Math.min(1, COUNTED / Math.max(1, idsByShare(documents, GLIMPSE)));
        double ids = Math.min((double) total, idsByShare(documents, share));
        if (ids > FEW
                && !subjects.persons().hasKin()
                && !results.has(documents.and(new Condition.Stated(Field.ALSO)))) {
            return Math.round(ids);
        }
        return ids <= SAMPLE
                ? countOf(idsIn(documents, 2 * SAMPLE))
                : Math.round(ids * peoplePerId(documents, SAMPLE / ids));
    }

    private double idsByShare(Selection documents, double share) {
        return results.count(documents.and(share(share)), Aggregate.PEOPLE).get(Aggregate.PEOPLE) / share;
    }

    /** Pseudonyms are spread evenly, and their index finds those below a bound without reading the others. */
    private static Condition share(double share) {
        return share >= 1
                ? Condition.all()
                : new Condition.Before(Field.PSEUDONYM, HexFormat.of().toHexDigits((int)
                        (long) (share * (1L << Integer.SIZE))));
    }

    /** Each ID of a sample counts as one person divided by the number of that person's IDs that occur. */
    private double peoplePerId(Selection documents, double share) {
        List<List<String>> kin = idsIn(documents.and(share(share)), 2 * SAMPLE).stream()
                .map(subjects.persons()::idsOf)
                .toList();
        Set<String> others = kin.stream()
                .flatMap(own -> own.stream().skip(1))
                .limit(10L * SAMPLE)
                .collect(Collectors.toSet());
        Set<String> occurring = idsIn(documents.and(Condition.anyOf(Field.SUBJECT, others)), 10 * SAMPLE);
        return kin.stream()
                .mapToDouble(own -> 1.0
                        / (1 + own.stream().skip(1).filter(occurring::contains).count()))
                .average()
                .orElse(1);
    }

    public long countOf(Collection<String> ids) {
        return ids.stream().map(subjects.persons()::personOf).distinct().count();
    }

    /** A few known IDs that differ from one only in case. */
    public List<String> resembling(String id) {
        return Stream.of(Family.VERSIONS, Family.RESULTS)
                .flatMap(family -> idsIn(family.where(new Condition.Resembling(Field.SUBJECT, id)), 5).stream())
                .filter(other -> !other.equals(id))
                .distinct()
                .toList();
    }

    private Set<String> idsIn(Selection documents, int limit) {
        var ids = new Aggregate.InOrder(Field.SUBJECT, limit, null, List.of());
        return results.count(documents, ids).get(ids).keySet();
    }
}
