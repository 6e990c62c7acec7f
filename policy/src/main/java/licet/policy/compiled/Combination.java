package licet.policy.compiled;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import org.jspecify.annotations.Nullable;

/** One combination of a usage that no policy covers. */
final class Combination {
    private final Union union;
    private final Trees.Forest forest;
    private final Map<Property, Piece> chosen;

    Combination(Union union, Trees.Forest forest, Map<Property, Piece> chosen) {
        this.union = union;
        this.forest = forest;
        this.chosen = chosen;
    }

    /** The combination, with its intervals cut down to the uncovered values. */
    Expression part() {
        Map<Property, Integer> choices = new HashMap<>();
        chosen.forEach((role, piece) -> choices.put(role, piece.choice()));
        Expression part = forest.product().combination(choices);
        for (Piece piece : chosen.values()) {
            for (Expression.Interval cut : piece.cuts()) {
                part = narrow(part, cut);
            }
        }
        return part;
    }

    /** The first policy with the fewest failing properties; null if there is no policy. */
    Gap.@Nullable Nearest nearest() {
        Gap.Nearest nearest = null;
        for (int i = 0; i < union.clauses.length; i++) {
            Clause clause = union.clauses[i];
            List<String> failing = new ArrayList<>();
            for (int j = 0; j < clause.roles.length; j++) {
                Property role = clause.roles[j];
                Piece piece = role == null ? null : chosen.get(role);
                if (clause.conditions[j].fit(piece == null ? forest.first() : piece.root()) != Fit.YES) {
                    failing.add(role == null ? "also" : key(role));
                }
            }
            if (nearest == null || failing.size() < nearest.failing().size()) {
                nearest = new Gap.Nearest(union.policyOf[i], failing);
            }
        }
        return nearest;
    }

    private static String key(Property role) {
        Attribute attribute = Attribute.ofProperty(role.iri);
        return attribute == null ? role.iri : attribute.key();
    }

    private static Expression narrow(Expression part, Expression.Interval cut) {
        if (part instanceof Expression.Interval own && own.property().equals(cut.property())) {
            return own.min() <= cut.min() && cut.max() <= own.max() ? cut : own;
        } else if (part instanceof Expression.Some some) {
            return new Expression.Some(some.property(), narrow(some.filler(), cut));
        } else if (part instanceof Expression.AllOf all) {
            return Expression.allOf(
                    all.parts().stream().map(inner -> narrow(inner, cut)).toList());
        }
        return part;
    }
}
