package licet.generator;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.generator.Dimension.Spelled;
import licet.policy.model.Attribute;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Hierarchy;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import org.semanticweb.owlapi.model.AxiomType;

/**
 * Makes the dimensions of a policy from the vocabulary and the user's lists. An event states an intersection of terms,
 * and a consent grants a union of intersections. The built-in vocabulary has only subclass and disjointness axioms, so
 * a grant covers an event if, for some member of the union, the event has a term at or below each of its terms.
 */
final class Dimensions {
    // These are the indices of the dimensions. Only policies of the PL fragment have the last two.
    static final int DATA = 0;
    static final int PROCESSING = 1;
    static final int PURPOSE = 2;
    static final int RECIPIENT = 3;
    static final int LOCATION = 4;
    static final int DURATION = 5;
    static final int DAYS = 6;

    /** The lists are limited, because a table holds for every pair of values whether one covers the other. */
    private static final int MAX_TERMS = 5_000;

    private static final List<Integer> LAST_DAYS = List.of(0, 7, 30, 90, 365, 3_650);

    private record ListedTerm(String written, String iri) {}

    private record DayInterval(int min, int max) {}

    private final Vocabulary vocabulary;
    private final Recipe recipe;
    private final SplittableRandom random;
    private final List<Set<String>> disjoint;

    private Dimensions(Vocabulary vocabulary, Recipe recipe) {
        this.vocabulary = vocabulary;
        this.recipe = recipe;
        random = new SplittableRandom(recipe.seed());
        disjoint = vocabulary
                .ontology()
                .axioms(AxiomType.DISJOINT_CLASSES)
                .map(axiom -> axiom.classesInSignature()
                        .map(named -> named.getIRI().toString())
                        .collect(Collectors.toSet()))
                .toList();
    }

    static List<Dimension> of(Vocabulary vocabulary, Recipe recipe) {
        Dimensions maker = new Dimensions(vocabulary, recipe);
        List<Dimension> all = new ArrayList<>();
        for (Attribute attribute : Attribute.ALL) {
            all.add(maker.terms(
                    attribute.key(), attribute == Attribute.STORAGE ? Spl.HAS_LOCATION : attribute.property()));
        }
        if (recipe.drawing() == Recipe.Drawing.PL) {
            all.add(maker.terms("duration", Spl.HAS_DURATION));
            all.add(days());
        }
        return List.copyOf(all);
    }

    private Dimension terms(String key, String property) {
        String top = vocabulary.range(property);
        List<ListedTerm> terms = listed(key, property, top);
        List<List<ListedTerm>> intersections =
                new ArrayList<>(terms.stream().map(List::of).toList());
        List<List<List<ListedTerm>>> unions = new ArrayList<>();
        if (recipe.drawing() == Recipe.Drawing.PL) {
            for (int i = 0; i < terms.size(); i++) {
                List<ListedTerm> pair = List.of(pick(terms), pick(terms));
                if (isProper(pair, top)) {
                    intersections.add(pair);
                }
            }
            for (int i = 0; i < terms.size(); i++) {
                unions.add(Stream.generate(() -> pick(intersections))
                        .limit(2 + random.nextInt(3))
                        .distinct()
                        .toList());
            }
        }
        intersections.forEach(intersection -> unions.add(List.of(intersection)));
        // An application says what it did, not "anything", unless the list leaves it no choice.
        List<List<ListedTerm>> specific = intersections.stream()
                .filter(value -> !value.get(0).iri.equals(top))
                .toList();
        BiPredicate<List<List<ListedTerm>>, List<ListedTerm>> covers = (union, stated) -> union.stream()
                .anyMatch(member -> member.stream()
                        .allMatch(wide -> stated.stream().anyMatch(narrow -> isUnder(narrow, wide, top))));
        return new Dimension(
                specific.isEmpty() ? intersections : specific,
                Dimensions::intersection,
                unions,
                Dimensions::union,
                covers);
    }

    private List<ListedTerm> listed(String key, String property, String top) {
        List<String> written = recipe.lists().get(key);
        if (written.isEmpty()) {
            return vocabulary.hierarchy().descendants(top).stream()
                    .sorted()
                    .map(iri -> new ListedTerm(iri, iri))
                    .toList();
        }
        if (written.size() > MAX_TERMS) {
            throw new Refusal("--config", key + " has more than the limit of " + MAX_TERMS + " values");
        }
        if (recipe.drawing() == Recipe.Drawing.BUSINESS) {
            throw new Refusal("--config", "business policies have their own terms; leave out " + key);
        }
        return written.stream().map(name -> term(key, property, top, name)).toList();
    }

    private ListedTerm term(String key, String property, String top, String written) {
        String iri =
                vocabulary.resolve(property, Spelling.term(property, written)).name();
        if (top.equals(Spl.ANY_LOCATION) && (iri.equals(Spl.ANY_STORAGE) || written.equalsIgnoreCase("AnyStorage"))) {
            return new ListedTerm(written, top);
        }
        Hierarchy hierarchy = vocabulary.hierarchy();
        if (hierarchy.classes().contains(iri) && !hierarchy.ancestors(iri).contains(top)) {
            throw new Refusal("--config", Refusal.quote(written) + " is a term of another attribute than " + key);
        }
        return new ListedTerm(written, iri);
    }

    private boolean isUnder(ListedTerm narrow, ListedTerm wide, String top) {
        return wide.iri.equals(top)
                || vocabulary.hierarchy().ancestors(narrow.iri).contains(wide.iri);
    }

    /** Whether the intersection of two terms is neither empty nor one of them. */
    private boolean isProper(List<ListedTerm> pair, String top) {
        Set<String> above = new HashSet<>();
        pair.forEach(term -> above.addAll(vocabulary.hierarchy().ancestors(term.iri)));
        return !isUnder(pair.get(0), pair.get(1), top)
                && !isUnder(pair.get(1), pair.get(0), top)
                && disjoint.stream()
                        .allMatch(
                                group -> group.stream().filter(above::contains).count() < 2);
    }

    /**
     * An event's interval lies between two neighbouring bounds, so a union of policies covers it only if one of them
     * does.
     */
    private static Dimension days() {
        List<DayInterval> stated = new ArrayList<>();
        List<DayInterval> granted = new ArrayList<>();
        for (int from = 0; from < LAST_DAYS.size() - 1; from++) {
            stated.add(new DayInterval(LAST_DAYS.get(from) + 1, LAST_DAYS.get(from + 1)));
            for (int to = from + 1; to < LAST_DAYS.size(); to++) {
                granted.add(new DayInterval(LAST_DAYS.get(from) + 1, LAST_DAYS.get(to)));
            }
        }
        Function<DayInterval, Spelled> spell = days -> new Spelled(
                "{\"min\":" + days.min + ",\"max\":" + days.max + "}",
                "<urn:licet:schema#minDays> " + days.min + " ;<urn:licet:schema#maxDays> " + days.max + " ");
        return new Dimension(
                stated, spell, granted, spell, (wide, narrow) -> wide.min <= narrow.min && narrow.max <= wide.max);
    }

    private static Spelled intersection(List<ListedTerm> terms) {
        List<Spelled> parts = terms.stream()
                .map(term -> new Spelled(JsonShape.quote(term.written), TurtleShape.term(term.iri)))
                .toList();
        return join(parts, "{\"allOf\":[", "]}", "intersectionOf");
    }

    private static Spelled union(List<List<ListedTerm>> members) {
        return join(members.stream().map(Dimensions::intersection).toList(), "[", "]", "unionOf");
    }

    private static Spelled join(List<Spelled> parts, String open, String close, String operator) {
        return parts.size() == 1
                ? parts.get(0)
                : new Spelled(
                        parts.stream().map(Spelled::json).collect(Collectors.joining(",", open, close)),
                        parts.stream()
                                .map(Spelled::turtle)
                                .collect(Collectors.joining(
                                        " ", "[<http://www.w3.org/2002/07/owl#" + operator + ">(", ")]")));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
