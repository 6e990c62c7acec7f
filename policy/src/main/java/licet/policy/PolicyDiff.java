package licet.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.PlainWords;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Expression;
import licet.policy.model.Policy;
import licet.policy.model.Storage;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import org.apache.commons.lang3.StringUtils;

/** What a proposal changes in an application's policy, and which of those changes somebody should look at. It knows no subject. */
public final class PolicyDiff {
    /** A kind of change that stops a plan. */
    public enum Concern {
        LOSS,
        WIDENING,
        BASIS,
        UNKNOWN_TERM,
        THIRD_COUNTRY;

        /** Its name in JSON and on the command line. */
        public String key() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** One cause to stop, in words. */
    public record Stop(String kind, String text) {
        public Stop(Concern concern, String text) {
            this(concern.key(), text);
        }
    }

    private final Engine engine;
    private final Vocabulary vocabulary;
    private final PlainWords words;
    private final List<Policy> current;
    private final List<Policy> proposed;

    public PolicyDiff(Engine engine, List<Policy> current, List<Policy> proposed) {
        this.engine = engine;
        vocabulary = engine.vocabulary();
        words = new PlainWords(vocabulary);
        this.current = current;
        this.proposed = proposed;
    }

    /** The policies that are new, in words. Another spelling of a term, or another order, makes none. */
    public List<String> added() {
        return without(proposed, current).map(this::describe).toList();
    }

    public List<String> removed() {
        return without(current, proposed).map(this::describe).toList();
    }

    private Stream<Policy> without(List<Policy> all, List<Policy> others) {
        Set<Policy> known = others.stream().map(this::resolved).collect(Collectors.toSet());
        return all.stream().filter(policy -> known.add(resolved(policy)));
    }

    private Policy resolved(Policy policy) {
        return new Policy(
                Terms.of(vocabulary.resolve(policy.terms().expression())),
                policy.legalBasis(),
                policy.condition(),
                policy.notes());
    }

    private String describe(Policy policy) {
        return StringUtils.capitalize(words.policy(policy.terms())) + " · " + words.declaration(policy)
                + (policy.notes() == null ? "" : " · " + policy.notes());
    }

    /**
     * Every cause to stop but a loss, which depends on people. What stays as it is gives none. An application's first policy widens nothing.
     *
     * @param hadSafeguards whether the application's details name safeguards for transfers now
     * @param hasSafeguards whether they will
     */
    public List<Stop> stops(boolean hadSafeguards, boolean hasSafeguards) {
        List<Policy> added = without(proposed, current).toList();
        List<Stop> stops = new ArrayList<>();
        for (Policy policy : added) {
            String use = words.policy(policy.terms());
            if (!current.isEmpty() && !covers(current, policy.terms())) {
                stops.add(
                        new Stop(Concern.WIDENING, use + " goes beyond the present policy" + widened(policy.terms())));
            }
            Predicate<Policy> sameBasis =
                    other -> other.legalBasis() == policy.legalBasis() && other.condition() == policy.condition();
            List<String> former = current.stream()
                    .filter(sameBasis.negate())
                    .filter(other -> engine.judge().touches(policy.terms(), other.terms()))
                    .map(PlainWords::basis)
                    .distinct()
                    .toList();
            if ((policy.legalBasis() != null || !former.isEmpty())
                    && !covers(current.stream().filter(sameBasis).toList(), policy.terms())) {
                stops.add(new Stop(
                        Concern.BASIS,
                        use + " would rest on " + PlainWords.basis(policy)
                                + (former.isEmpty()
                                        ? ", without anybody's consent"
                                        : " in place of " + String.join(" and ", former))));
            }
            engine.admit(
                    new Event(0, null, "", null, null, policy.terms()),
                    warning -> stops.add(new Stop(Concern.UNKNOWN_TERM, warning)));
        }
        for (Policy policy : hasSafeguards ? List.<Policy>of() : hadSafeguards ? proposed : added) {
            Expression storage = Storage.placesOf(policy.terms().getOrAny(Attribute.STORAGE));
            if (!isAtHome("", storage)) {
                stops.add(new Stop(
                        Concern.THIRD_COUNTRY,
                        "storage ("
                                + String.join(
                                        "; ",
                                        words.members(Terms.NONE.with(Attribute.STORAGE, storage), Attribute.STORAGE))
                                + ") may be in a third country, and the application names no \"safeguards\""));
            }
        }
        return stops.stream().distinct().toList();
    }

    /** Names the attributes in which no present policy allows as much. */
    private String widened(Terms terms) {
        List<String> attributes = Attribute.ALL.stream()
                .filter(attribute -> !covers(
                        current.stream()
                                .map(policy -> Policy.of(only(attribute, policy.terms())))
                                .toList(),
                        only(attribute, terms)))
                .map(Attribute::key)
                .toList();
        return attributes.isEmpty() ? "" : " in its " + String.join(", ", attributes);
    }

    private static Terms only(Attribute attribute, Terms terms) {
        return Terms.NONE.with(attribute, terms.get(attribute)).filledWithAny();
    }

    /** False if in doubt. */
    private boolean covers(List<Policy> policies, Terms use) {
        return !policies.isEmpty()
                && engine.reasoner()
                        .covers(
                                engine.compiler()
                                        .permission(policies.stream()
                                                .map(Policy::terms)
                                                .toList()),
                                engine.compiler().usage(use.expression()))
                        .isYes();
    }

    /**
     * Whether every place is in the EU or the EEA, has an adequacy decision, or is only in memory. Whose servers they are says nothing of where.
     */
    private boolean isAtHome(String property, Expression place) {
        if (place instanceof Expression.Some some) {
            return isAtHome(some.property(), some.filler());
        } else if (place instanceof Expression.AnyOf any) {
            return any.parts().stream().allMatch(part -> isAtHome(property, part));
        } else if (place instanceof Expression.AllOf all) {
            return all.parts().stream()
                    .anyMatch(part -> isAtHome(property, part) && !isUnder(property, part, "svl:InMemory"));
        }
        return isUnder(property, place, "svl:EU", "loc:EEA", "svl:EULike", "svl:InMemory");
    }

    private boolean isUnder(String property, Expression place, String... classes) {
        return place instanceof Expression.Term term
                && Stream.of(classes)
                        .map(Spelling::iri)
                        .anyMatch(vocabulary
                                .hierarchy()
                                .ancestors(vocabulary.resolve(property, term).name())::contains);
    }
}
