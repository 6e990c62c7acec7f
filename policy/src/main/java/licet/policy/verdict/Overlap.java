package licet.policy.verdict;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Memo;
import licet.policy.model.Spl;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Hierarchy;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;

/** Compares values by the class hierarchy alone: for objections, and to tell sharing from processing. */
final class Overlap {
    private final Vocabulary vocabulary;
    private final boolean everyoneIsOurs;
    private final Memo<Expression, Boolean> ours = new Memo<>(1 << 20, (recipient, answer) -> recipient.weight());

    Overlap(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        everyoneIsOurs = ancestors(Attribute.RECIPIENT.property(), List.of()).contains(Spl.OURS);
    }

    /** The part of a usage that touches an objection; null if none does. */
    @Nullable
    Terms touching(Terms usage, Terms objection) {
        Terms part = usage;
        for (Attribute attribute : Attribute.ALL) {
            Expression objected = objection.get(attribute);
            if (objected != null) {
                Expression touching = touching(attribute.property(), usage.getOrAny(attribute), objected);
                if (touching == null) {
                    return null;
                }
                part = part.with(attribute, touching);
            }
        }
        return part;
    }

    boolean shares(Terms usage) {
        return !ours.get(usage.getOrAny(Attribute.RECIPIENT), this::isOurs);
    }

    private boolean isOurs(Expression recipient) {
        if (recipient instanceof Expression.AnyOf any) {
            return any.parts().stream().allMatch(this::isOurs);
        } else if (recipient instanceof Expression.AllOf all) {
            return all.parts().stream().anyMatch(this::isOurs);
        }
        String property = Attribute.RECIPIENT.property();
        String iri = recipient instanceof Expression.Term term
                ? vocabulary.resolve(property, term).name()
                : vocabulary.range(property);
        return everyoneIsOurs || vocabulary.hierarchy().ancestors(iri).contains(Spl.OURS);
    }

    private @Nullable Expression touching(String property, Expression value, Expression objected) {
        List<Expression> touching = new ArrayList<>();
        for (Expression choice : value.alternatives()) {
            for (Expression against : objected.alternatives()) {
                Expression part = touchingChoice(property, choice, against);
                if (part != null) {
                    touching.add(part);
                }
            }
        }
        return touching.isEmpty() ? null : Expression.anyOf(touching);
    }

    private @Nullable Expression touchingChoice(String property, Expression choice, Expression against) {
        if (!shareClass(property, classes(property, choice), classes(property, against))) {
            return null;
        }
        List<Expression> conjuncts = new ArrayList<>();
        for (Expression own : choice.conjuncts()) {
            Expression part = own;
            for (Expression other : against.conjuncts()) {
                part = part == null ? null : touchingConjunct(part, other);
            }
            if (part == null) {
                return null;
            }
            conjuncts.add(part);
        }
        return Expression.allOf(conjuncts);
    }

    /** Storage is compared by location, duration and days; what only one side states cannot keep them apart. */
    private @Nullable Expression touchingConjunct(Expression own, Expression other) {
        if (own instanceof Expression.Some a
                && other instanceof Expression.Some b
                && a.property().equals(b.property())) {
            Expression filler = touching(a.property(), a.filler(), b.filler());
            return filler == null ? null : new Expression.Some(a.property(), filler);
        }
        if (own instanceof Expression.Interval a
                && other instanceof Expression.Interval b
                && a.property().equals(b.property())) {
            long min = Math.max(a.min(), b.min());
            long max = Math.min(a.max(), b.max());
            return min > max ? null : new Expression.Interval(a.property(), min, max);
        }
        return own;
    }

    /** One is under the other, or some class is under both. */
    private boolean shareClass(String property, List<String> left, List<String> right) {
        if (ancestors(property, left).containsAll(right)
                || ancestors(property, right).containsAll(left)) {
            return true;
        }
        Hierarchy hierarchy = vocabulary.hierarchy();
        List<String> both = Stream.concat(left.stream(), right.stream()).toList();
        Set<String> fewest = both.stream()
                .map(hierarchy::descendants)
                .min(Comparator.comparingInt(Set::size))
                .orElseThrow();
        return fewest.stream()
                .anyMatch(candidate -> ancestors(property, List.of(candidate)).containsAll(both));
    }

    private List<String> classes(String property, Expression intersection) {
        List<String> classes = new ArrayList<>();
        for (Expression conjunct : intersection.conjuncts()) {
            if (conjunct instanceof Expression.Term term) {
                classes.add(vocabulary.resolve(property, term).name());
            }
        }
        return classes;
    }

    /** Every value, an unknown term included, is under its property's range. */
    private Set<String> ancestors(String property, List<String> classes) {
        Set<String> ancestors = new HashSet<>(vocabulary.hierarchy().ancestors(vocabulary.range(property)));
        ancestors.add(Expression.Term.THING.name());
        classes.forEach(iri -> ancestors.addAll(vocabulary.hierarchy().ancestors(iri)));
        return ancestors;
    }
}
