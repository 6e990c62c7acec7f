package licet.policy.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** The canonical order of expressions. Identities depend on it, so it is part of the stored format. */
final class ExpressionOrder {
    private static final List<Class<?>> KINDS = List.of(
            Expression.Term.class,
            Expression.AllOf.class,
            Expression.AnyOf.class,
            Expression.Some.class,
            Expression.Interval.class,
            Expression.Opaque.class);

    private ExpressionOrder() {}

    static List<Expression> flatten(
            Collection<? extends Expression> parts, Function<Expression, List<Expression>> split) {
        if (parts.size() == 1) {
            return split.apply(parts.iterator().next());
        }
        List<Expression> all = new ArrayList<>(parts.size());
        for (Expression part : parts) {
            if (part instanceof Expression.Term) {
                all.add(part);
            } else {
                all.addAll(split.apply(part));
            }
        }
        all.sort(ExpressionOrder::compare);
        int kept = 0;
        for (int i = 0; i < all.size(); i++) {
            if (kept == 0 || !all.get(i).equals(all.get(kept - 1))) {
                all.set(kept++, all.get(i));
            }
        }
        return List.copyOf(all.subList(0, kept));
    }

    private static int compare(Expression left, Expression right) {
        if (left instanceof Expression.Term a && right instanceof Expression.Term b) {
            return a.name().compareTo(b.name());
        } else if (left instanceof Expression.AllOf a && right instanceof Expression.AllOf b) {
            return compare(a.parts(), b.parts());
        } else if (left instanceof Expression.AnyOf a && right instanceof Expression.AnyOf b) {
            return compare(a.parts(), b.parts());
        } else if (left instanceof Expression.Some a && right instanceof Expression.Some b) {
            int order = a.property().compareTo(b.property());
            return order != 0 ? order : compare(a.filler(), b.filler());
        } else if (left instanceof Expression.Interval a && right instanceof Expression.Interval b) {
            return Comparator.comparing(Expression.Interval::property)
                    .thenComparingLong(Expression.Interval::min)
                    .thenComparingLong(Expression.Interval::max)
                    .compare(a, b);
        } else if (left instanceof Expression.Opaque a && right instanceof Expression.Opaque b) {
            return a.owl().compareTo(b.owl());
        }
        return KINDS.indexOf(left.getClass()) - KINDS.indexOf(right.getClass());
    }

    private static int compare(List<Expression> left, List<Expression> right) {
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            int order = compare(left.get(i), right.get(i));
            if (order != 0) {
                return order;
            }
        }
        return left.size() - right.size();
    }
}
