package licet.policy.model;

import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * An OWL class expression. Every case but {@link Opaque} lies in the PL fragment.
 *
 * <p>The factory methods give a canonical form, so that expressions which differ only in order, repetition or nesting
 * are equal.
 */
public sealed interface Expression {
    /** A class: its IRI or, until a vocabulary resolves it, a bare or prefixed name. */
    record Term(String name) implements Expression {
        public static final Term THING = new Term("http://www.w3.org/2002/07/owl#Thing");
        public static final Term NOTHING = new Term("http://www.w3.org/2002/07/owl#Nothing");
    }

    /** An intersection. */
    record AllOf(List<Expression> parts) implements Expression {}

    /** A union. */
    record AnyOf(List<Expression> parts) implements Expression {}

    /** {@code ∃ property.filler}. */
    record Some(String property, Expression filler) implements Expression {}

    /** {@code ∃ property.[min,max]} over the integers, inclusive. The ends of {@code long} stand for no bound. */
    record Interval(String property, long min, long max) implements Expression {}

    /** Anything outside PL, in OWL functional syntax with full IRIs. */
    record Opaque(String owl) implements Expression {}

    static Expression allOf(Collection<? extends Expression> parts) {
        List<Expression> flat = ExpressionOrder.flatten(parts, Expression::conjuncts);
        return flat.isEmpty() ? Term.THING : flat.size() == 1 ? flat.get(0) : new AllOf(flat);
    }

    static Expression anyOf(Collection<? extends Expression> parts) {
        List<Expression> flat = ExpressionOrder.flatten(parts, Expression::alternatives);
        return flat.isEmpty() ? Term.NOTHING : flat.size() == 1 ? flat.get(0) : new AnyOf(flat);
    }

    /** The parts of an intersection; of anything else, itself. */
    default List<Expression> conjuncts() {
        return this instanceof AllOf all ? all.parts() : List.of(this);
    }

    /** The parts of a union; of anything else, itself. */
    default List<Expression> alternatives() {
        return this instanceof AnyOf any ? any.parts() : List.of(this);
    }

    /** Roughly the bytes of memory that it takes. */
    default int weight() {
        if (this instanceof Some some) {
            return 64 + some.property().length() + some.filler().weight();
        } else if (this instanceof AllOf || this instanceof AnyOf) {
            return 64
                    + (this instanceof AllOf ? conjuncts() : alternatives())
                            .stream().mapToInt(Expression::weight).sum();
        }
        return 64 + (this instanceof Term term ? term.name() : toString()).length();
    }

    /** About the bytes that it takes in a record, which is what {@link Limits#HISTORY_BYTES} counts. */
    default int size() {
        if (this instanceof Some some) {
            return 16 + some.filler().size();
        } else if (this instanceof AllOf || this instanceof AnyOf) {
            return (this instanceof AllOf ? conjuncts() : alternatives())
                    .stream().mapToInt(Expression::size).sum();
        }
        return 32 + (this instanceof Term term ? term.name() : toString()).length();
    }

    /** Whether this, or anything nested in it, passes the test. */
    default boolean contains(Predicate<Expression> test) {
        if (test.test(this)) {
            return true;
        }
        if (this instanceof Some some) {
            return some.filler().contains(test);
        }
        List<Expression> parts =
                this instanceof AllOf all ? all.parts() : this instanceof AnyOf any ? any.parts() : List.of();
        return parts.stream().anyMatch(part -> part.contains(test));
    }

    /** Visits each term, with the nearest property above it. */
    default void forEachTerm(String property, BiConsumer<String, Term> visitor) {
        if (this instanceof Term term) {
            visitor.accept(property, term);
        } else if (this instanceof Some some) {
            some.filler().forEachTerm(some.property(), visitor);
        } else if (this instanceof AllOf all) {
            all.parts().forEach(part -> part.forEachTerm(property, visitor));
        } else if (this instanceof AnyOf any) {
            any.parts().forEach(part -> part.forEachTerm(property, visitor));
        }
    }

    /** Replaces each term by a function of it and of the nearest property above it. */
    default Expression mapTerms(String property, BiFunction<String, Term, Term> mapping) {
        if (this instanceof Term term) {
            return mapping.apply(property, term);
        } else if (this instanceof Some some) {
            return new Some(some.property(), some.filler().mapTerms(some.property(), mapping));
        } else if (this instanceof AllOf all) {
            return allOf(all.parts().stream()
                    .map(part -> part.mapTerms(property, mapping))
                    .toList());
        } else if (this instanceof AnyOf any) {
            return anyOf(any.parts().stream()
                    .map(part -> part.mapTerms(property, mapping))
                    .toList());
        }
        return this;
    }
}
