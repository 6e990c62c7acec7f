package licet.transparency.reports;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.transparency.reports.Report.Figure;
import licet.transparency.store.Aggregate;
import licet.transparency.store.Condition;
import licet.transparency.store.Counts;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.People;
import licet.transparency.store.Selection;

/**
 * Hides the figures of a report that are about few people, and as many others as it takes to keep those from being worked out.
 *
 * <p>To count the people behind every figure would read every result several times. So each figure is first probed: if its first few
 * documents have five people, that is enough.
 */
final class Withholding {
    /** So many documents are read in turn, of the figures that are still in doubt. The last stands for all. */
    private static final List<Integer> PROBES = List.of(25, 1_000, 0);
    /** More IDs than these are those of enough people. */
    private static final Aggregate.MostFrequent IDS =
            new Aggregate.MostFrequent(Field.SUBJECT, Report.FEWEST_PEOPLE * Links.MAX_IDS);

    /** A total and its parts, any one of which follows from all the rest. */
    private record Sum(Figure total, List<Figure> parts) {}

    private final People people;
    private final List<Figure> figures = new ArrayList<>();
    private final List<Sum> sums = new ArrayList<>();

    Withholding(People people) {
        this.people = people;
    }

    Figure figure(Selection documents, long count) {
        Figure figure = new Figure(documents, count);
        if (count > 0) {
            figures.add(figure);
        }
        return figure;
    }

    void sum(Figure total, Stream<Figure> parts) {
        sums.add(new Sum(total, parts.filter(figures::contains).toList()));
    }

    void apply() {
        List<Figure> few = withFewPeople(figures);
        few.forEach(Figure::hide);
        // A figure may be in several sums, so hiding it for one can change another.
        for (boolean again = true; again; ) {
            again = sums.stream().anyMatch(sum -> hideAnother(sum, few));
        }
    }

    /** A reader can work out the sum of the hidden parts. That must be of two or more, and about enough people. */
    private boolean hideAnother(Sum sum, List<Figure> few) {
        List<Figure> hidden =
                sum.parts.stream().filter(part -> part.count() == null).toList();
        if (sum.total.count() == null || hidden.isEmpty()) {
            return false;
        }
        Figure together = new Figure(
                Family.RESULTS.where(new Condition.Either(
                        hidden.stream().map(part -> part.documents.condition()).toList())),
                0);
        if (hidden.size() > 1
                && (!few.containsAll(hidden) || withFewPeople(List.of(together)).isEmpty())) {
            return false;
        }
        sum.parts.stream()
                .filter(part -> part.count() != null)
                .min(Comparator.comparingLong(part -> requireNonNull(part.count())))
                .orElse(sum.total)
                .hide();
        return true;
    }

    private List<Figure> withFewPeople(List<Figure> some) {
        List<Figure> left = some;
        for (int documents : PROBES) {
            left = withFewPeople(left, documents);
        }
        return left;
    }

    /** Those of some figures that are about few people, going by their first so many documents, or by all if that is 0. */
    private List<Figure> withFewPeople(List<Figure> some, int documents) {
        List<Counts> found = people.results()
                .count(some.stream()
                        .map(figure -> figure.documents.counting(IDS).stoppingAfter(documents))
                        .toList());
        return IntStream.range(0, some.size())
                .filter(i -> found.get(i).get(IDS).rows().keySet().stream()
                                .map(people.subjects().persons()::personOf)
                                .distinct()
                                .limit(Report.FEWEST_PEOPLE)
                                .count()
                        < Report.FEWEST_PEOPLE)
                .mapToObj(some::get)
                .toList();
    }
}
