package licet.policy.compiled;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import org.jspecify.annotations.Nullable;

/** One combination of a usage that no policy covers. */
public final class Gap {
    /**
     * The policy that comes closest.
     *
     * @param failing the properties on which it fails; the empty string for a class that it demands
     */
    public record Nearest(int policy, List<String> failing) {
        /** The failures as results name them: an attribute by its key, another property by its IRI, a class as "also". */
        public List<String> failingKeys() {
            List<String> keys = new ArrayList<>();
            for (String property : failing) {
                Attribute attribute = Attribute.ofProperty(property);
                keys.add(attribute != null ? attribute.key() : property.isEmpty() ? "also" : property);
            }
            return keys;
        }
    }

    private final Permission permission;
    private final Usage.Forest forest;
    private final Map<Role, Piece> chosen;

    Gap(Permission permission, Usage.Forest forest, Map<Role, Piece> chosen) {
        this.permission = permission;
        this.forest = forest;
        this.chosen = chosen;
    }

    /** The combination, with its intervals cut down to the uncovered values. */
    public Expression part() {
        Map<Role, Integer> choices = new HashMap<>();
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
    public @Nullable Nearest nearest() {
        Nearest nearest = null;
        for (int i = 0; i < permission.clauses.length; i++) {
            Clause clause = permission.clauses[i];
            List<String> failing = new ArrayList<>();
            for (int j = 0; j < clause.roles.length; j++) {
                Role role = clause.roles[j];
                Piece piece = role == null ? null : chosen.get(role);
                if (clause.conditions[j].fit(piece == null ? forest.first() : piece.root()) != Fit.YES) {
                    failing.add(role == null ? "" : role.iri);
                }
            }
            if (nearest == null || failing.size() < nearest.failing.size()) {
                nearest = new Nearest(permission.policyOf[i], failing);
            }
        }
        return nearest;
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
