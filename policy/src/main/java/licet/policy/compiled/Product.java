package licet.policy.compiled;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import licet.policy.model.Expression;

/**
 * The combinations of one choice from each of several lists, without multiplying them out.
 *
 * @param fixed the conjuncts that every combination has
 */
record Product(List<Expression> fixed, List<Axis> axes) {
    /** The most union-free expressions that one use of data, or one policy, may be taken apart into. */
    static final int MAX_PARTS = 10_000;

    /** The union-free choices for one property. */
    record Axis(Property role, List<Expression> choices) {}

    /** Thrown past {@link #MAX_PARTS}. */
    static final class TooLarge extends RuntimeException {
        TooLarge() {
            super(null, null, false, false);
        }
    }

    /** Takes an expression apart. Lists whose choice may bear on the rest are multiplied out; the others become axes. */
    static List<Product> of(Expression expression, Symbols symbols, Rules rules) {
        List<Product> products = new ArrayList<>();
        int parts = 0;
        for (Expression alternative : distribute(expression, false)) {
            boolean opaque = alternative.contains(Symbols::isOpaque);
            List<Expression> rest = new ArrayList<>();
            Map<Property, List<Expression>> byRole = new LinkedHashMap<>();
            for (Expression conjunct : alternative.conjuncts()) {
                Property role = symbols.role(conjunct);
                boolean independent = role != null && !opaque && rules.isIndependent(role);
                (independent ? byRole.computeIfAbsent(role, key -> new ArrayList<>()) : rest).add(conjunct);
            }
            List<Axis> axes = new ArrayList<>();
            byRole.forEach((role, conjuncts) -> {
                List<Expression> choices = distribute(Expression.allOf(conjuncts), true);
                if (choices.size() == 1) {
                    rest.add(choices.get(0));
                } else {
                    axes.add(new Axis(role, choices));
                }
            });
            for (Expression fixed : distribute(Expression.allOf(rest), true)) {
                products.add(new Product(fixed.conjuncts(), axes));
                parts = withinLimit(parts
                        + 1L
                        + axes.stream()
                                .mapToInt(axis -> axis.choices.size() - 1)
                                .sum());
            }
        }
        return products;
    }

    /** The alternatives left when unions are moved outwards: all of them if deep, else those under no property. */
    static List<Expression> distribute(Expression expression, boolean deep) {
        List<Expression> found = new ArrayList<>();
        if (expression instanceof Expression.AnyOf any) {
            for (Expression part : any.parts()) {
                found.addAll(distribute(part, deep));
                withinLimit(found.size());
            }
        } else if (expression instanceof Expression.AllOf all) {
            List<List<Expression>> lists =
                    all.parts().stream().map(part -> distribute(part, deep)).toList();
            int count = lists.stream().mapToInt(List::size).reduce(1, (a, b) -> withinLimit((long) a * b));
            for (int i = 0; i < count; i++) {
                List<Expression> chosen = new ArrayList<>();
                int digits = i;
                for (List<Expression> list : lists) {
                    chosen.add(list.get(digits % list.size()));
                    digits /= list.size();
                }
                found.add(Expression.allOf(chosen));
            }
        } else if (deep && expression instanceof Expression.Some some) {
            distribute(some.filler(), true).forEach(filler -> found.add(new Expression.Some(some.property(), filler)));
        } else {
            found.add(expression);
        }
        return found;
    }

    static int withinLimit(long count) {
        if (count > MAX_PARTS) {
            throw new TooLarge();
        }
        return (int) count;
    }

    /** The combination with the given choices, and the first one on every other axis. */
    Expression combination(Map<Property, Integer> chosen) {
        List<Expression> conjuncts = new ArrayList<>(fixed);
        axes.forEach(axis -> conjuncts.add(axis.choices.get(chosen.getOrDefault(axis.role, 0))));
        return Expression.allOf(conjuncts);
    }

    /** Combinations among which every choice occurs: all combinations are satisfiable if these are. */
    List<Expression> representatives() {
        List<Expression> found = new ArrayList<>(List.of(combination(Map.of())));
        for (Axis axis : axes) {
            for (int i = 1; i < axis.choices.size(); i++) {
                found.add(combination(Map.of(axis.role, i)));
            }
        }
        return found;
    }
}
