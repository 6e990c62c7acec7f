package licet.policy.compiled;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import licet.policy.model.Expression;
import org.jspecify.annotations.Nullable;

/** One intersection within a policy, with its conjuncts sorted by the property that they restrict. */
final class Clause {
    /** Null for the conjuncts that are classes. No role occurs twice. */
    final @Nullable Property[] roles;

    final Requirement[] conditions;

    /** With {@link #rest}, the same as the conditions. */
    private final long[] facts;

    /** Null if the facts say it all. */
    private final @Nullable Requirement rest;

    Clause(Expression intersection, Symbols symbols) {
        Map<@Nullable Property, List<Expression>> byRole = new LinkedHashMap<>();
        for (Expression conjunct : intersection.conjuncts()) {
            byRole.computeIfAbsent(symbols.role(conjunct), key -> new ArrayList<>())
                    .add(conjunct);
        }
        roles = byRole.keySet().toArray(new Property[0]);
        conditions = byRole.values().stream()
                .map(conjuncts -> symbols.condition(Expression.allOf(conjuncts)))
                .toArray(Requirement[]::new);
        List<Long> extracted = new ArrayList<>();
        Requirement left = Facts.extract(new Requirement.And(List.of(conditions)), extracted);
        facts = extracted.stream().mapToLong(Long::longValue).toArray();
        rest = left.equals(Requirement.And.TRUE) ? null : left;
    }

    Fit fit(TreeNode root, Facts known) {
        if (!known.containsAll(facts)) {
            return Fit.NO;
        }
        return rest == null ? Fit.YES : rest.fit(root);
    }

    /** How the conjuncts on one property fit. */
    Fit fit(TreeNode root, @Nullable Property role) {
        for (int i = 0; i < roles.length; i++) {
            if (roles[i] == role) {
                return conditions[i].fit(root);
            }
        }
        return Fit.YES;
    }
}
