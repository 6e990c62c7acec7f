package licet.policy.verdict;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Limits;
import licet.policy.model.Memo;
import licet.policy.model.Spl;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.vocabulary.Hierarchy;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;

/** Compares values by the class hierarchy alone: for objections and withdrawals, and to tell sharing from processing. */
final class Overlap {
    private static final String PURPOSE = Attribute.PURPOSE.property();
    private static final String MARKETING = Spelling.iri("svpu:Marketing");
    private static final String TELEMARKETING = Spelling.iri("svpu:Telemarketing");
    private static final Set<String> NAMES_OF_MARKETING =
            Set.of(MARKETING, Spelling.iri("dpv:Marketing"), Spelling.iri("dpv:DirectMarketing"));

    private static final Expression THIRD_PARTY = new Expression.Term(Spelling.iri("dpv:ThirdParty"));
    private static final Expression OUTSIDERS = Expression.anyOf(List.of(
            new Expression.Term(Spelling.iri("svr:Delivery")), new Expression.Term(Spelling.iri("svr:Public"))));

    /** Tells which unknown terms of an event might stand for anything, and so touch every scope. */
    private interface Doubt {
        boolean covers(String property, String iri);
    }

    private final Vocabulary vocabulary;
    private final boolean everyoneIsOurs;
    private final Memo<Expression, Boolean> ours = new Memo<>(1 << 20, (recipient, answer) -> recipient.weight());
    private final Memo<Expression, Expression> purposes = new Memo<>(1 << 20, (named, meant) -> meant.weight());

    Overlap(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        everyoneIsOurs = ancestors(Attribute.RECIPIENT.property(), List.of()).contains(Spl.OURS);
    }

    /** The part of a usage that touches the scope of an objection or a withdrawal; null if none does. */
    @Nullable
    Terms touching(Terms usage, Terms scope) {
        return touching(usage, scope, (property, iri) -> true);
    }

    /**
     * Whether a usage touches a withdrawn scope, as far as one grant is concerned. An unknown term that the grant names itself
     * is no slip, and touches only itself and "any". So free-text purposes are withdrawn one by one.
     */
    boolean touchesUnder(Version grant, Terms usage, Terms scope) {
        return touching(usage, scope, (property, iri) -> !names(grant, property, iri)) != null;
    }

    /**
     * A scope as it is meant. The vocabulary keeps telemarketing apart from marketing, and the public from third parties, but
     * nobody who says "no marketing" or "no third parties" does.
     */
    Terms asMeant(Terms scope) {
        Expression purpose = scope.get(Attribute.PURPOSE);
        Terms meant =
                purpose == null ? scope : scope.with(Attribute.PURPOSE, purposes.get(purpose, this::withTelemarketing));
        Expression recipient = scope.get(Attribute.RECIPIENT);
        return recipient != null
                        && recipient
                                .mapTerms(Attribute.RECIPIENT.property(), vocabulary::resolve)
                                .alternatives()
                                .contains(THIRD_PARTY)
                ? meant.with(Attribute.RECIPIENT, Expression.anyOf(List.of(recipient, OUTSIDERS)))
                : meant;
    }

    /** Whether a purpose that a usage and an objection share is marketing, to which an objection is absolute. */
    boolean meetInMarketing(Terms usage, Terms objection) {
        for (Expression choice : usage.getOrAny(Attribute.PURPOSE).alternatives()) {
            List<String> own = classes(PURPOSE, choice);
            List<String> known = own.stream().anyMatch(this::isUnknown) ? List.of() : own;
            for (Expression against :
                    asMeant(objection).getOrAny(Attribute.PURPOSE).alternatives()) {
                List<String> objected = classes(PURPOSE, against);
                if (shareClass(PURPOSE, List.of(known, objected, List.of(MARKETING)))
                        || shareClass(PURPOSE, List.of(known, objected, List.of(TELEMARKETING)))) {
                    return true;
                }
            }
        }
        return false;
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

    private Expression withTelemarketing(Expression purpose) {
        Set<String> wider = ancestors(PURPOSE, List.of(MARKETING));
        Expression.Term telemarketing = new Expression.Term(TELEMARKETING);
        List<Expression> meant = new ArrayList<>(List.of(purpose));
        for (Expression choice : choices(purpose)) {
            meant.add(
                    wider.containsAll(classes(PURPOSE, choice))
                            ? telemarketing
                            : choice.mapTerms(PURPOSE, (property, term) -> isMarketing(term) ? telemarketing : term));
        }
        return Expression.anyOf(meant);
    }

    private boolean isMarketing(Expression.Term term) {
        return NAMES_OF_MARKETING.contains(vocabulary.resolve(PURPOSE, term).name());
    }

    private boolean names(Version grant, String property, String iri) {
        Set<String> named = new HashSet<>();
        grant.policies()
                .forEach(policy -> policy.terms().expression().forEachTerm("", (own, term) -> {
                    if (own.equals(property)) {
                        named.add(vocabulary.resolve(own, term).name());
                    }
                }));
        return named.contains(iri);
    }

    private boolean isUnknown(String iri) {
        return !vocabulary.hierarchy().classes().contains(iri);
    }

    private @Nullable Terms touching(Terms usage, Terms scope, Doubt doubt) {
        Terms meant = asMeant(scope);
        Terms part = usage;
        for (Attribute attribute : Attribute.ALL) {
            Expression named = meant.get(attribute);
            if (named != null) {
                Expression touching = touching(attribute.property(), usage.getOrAny(attribute), named, doubt);
                if (touching == null) {
                    return null;
                }
                part = part.with(attribute, touching);
            }
        }
        return part;
    }

    private @Nullable Expression touching(String property, Expression value, Expression objected, Doubt doubt) {
        List<Expression> touching = new ArrayList<>();
        for (Expression choice : choices(value)) {
            for (Expression against : choices(objected)) {
                Expression part = touchingChoice(property, choice, against, doubt);
                if (part != null) {
                    touching.add(part);
                }
            }
        }
        return touching.isEmpty() ? null : Expression.anyOf(touching);
    }

    private @Nullable Expression touchingChoice(String property, Expression choice, Expression against, Doubt doubt) {
        List<String> classes = classes(property, choice);
        if (classes.stream().noneMatch(iri -> isUnknown(iri) && doubt.covers(property, iri))
                && !shareClass(property, List.of(classes, classes(property, against)))) {
            return null;
        }
        List<Expression> conjuncts = new ArrayList<>();
        for (Expression own : choice.conjuncts()) {
            Expression part = own;
            for (Expression other : against.conjuncts()) {
                part = part == null ? null : touchingConjunct(part, other, doubt);
            }
            if (part == null) {
                return null;
            }
            conjuncts.add(part);
        }
        return Expression.allOf(conjuncts);
    }

    /** Storage is compared by location, duration and days; what only one side states cannot keep them apart. */
    private @Nullable Expression touchingConjunct(Expression own, Expression other, Doubt doubt) {
        if (own instanceof Expression.Some a
                && other instanceof Expression.Some b
                && a.property().equals(b.property())) {
            Expression filler = touching(a.property(), a.filler(), b.filler(), doubt);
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

    /**
     * The alternatives of a value. A list within an intersection is moved outwards, or else its members would not be seen.
     * Past the limit on lists the value counts as anything, which touches every scope.
     */
    private static List<Expression> choices(Expression value) {
        if (value instanceof Expression.AnyOf any) {
            return any.parts().stream().flatMap(part -> choices(part).stream()).toList();
        } else if (!(value instanceof Expression.AllOf)) {
            return List.of(value);
        }
        List<Expression> choices = List.of(Expression.Term.THING);
        for (Expression conjunct : value.conjuncts()) {
            List<Expression> members = choices(conjunct);
            if ((long) choices.size() * members.size() > Limits.LIST_SIZE) {
                return List.of(Expression.Term.THING);
            }
            choices = choices.stream()
                    .flatMap(choice -> members.stream()
                            .map(member -> choice.equals(Expression.Term.THING)
                                    ? member
                                    : Expression.allOf(List.of(choice, member))))
                    .toList();
        }
        return choices;
    }

    /** Whether one of some intersections is under all the others, or some class is under them all. */
    private boolean shareClass(String property, List<List<String>> intersections) {
        List<String> named = intersections.stream().flatMap(List::stream).toList();
        if (intersections.stream().anyMatch(one -> ancestors(property, one).containsAll(named))) {
            return true;
        }
        Hierarchy hierarchy = vocabulary.hierarchy();
        Set<String> fewest = named.stream()
                .map(hierarchy::descendants)
                .min(Comparator.comparingInt(Set::size))
                .orElseThrow();
        return fewest.stream()
                .anyMatch(candidate -> ancestors(property, List.of(candidate)).containsAll(named));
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
