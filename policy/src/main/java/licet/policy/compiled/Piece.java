package licet.policy.compiled;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import licet.policy.model.Expression;
import licet.policy.model.Limits;
import org.jspecify.annotations.Nullable;

/**
 * One choice for a property, with its intervals cut so that no policy covers only some of their values. That is what
 * makes {@code [1,10] ⊑ [1,5] ⊔ [6,10]} follow.
 *
 * @param cuts the narrowed intervals, widest first
 */
record Piece(TreeNode root, int choice, List<Expression.Interval> cuts) {
    /** Adds the pieces of this one to the list. */
    void split(Property role, Clause[] clauses, List<Piece> pieces) {
        for (Clause clause : clauses) {
            for (int i = 0; i < clause.roles.length; i++) {
                Cut cut = clause.roles[i] == role ? cut(root, clause.conditions[i]) : null;
                if (cut != null) {
                    narrowed(cut.value, cut.value.min, cut.at - 1).split(role, clauses, pieces);
                    narrowed(cut.value, cut.at, cut.value.max).split(role, clauses, pieces);
                    return;
                }
            }
        }
        pieces.add(this);
        Product.withinLimit(pieces.size());
    }

    /** The first value of an interval's upper half. */
    private record Cut(TreeNode value, long at) {}

    private Piece narrowed(TreeNode value, long min, long max) {
        List<Expression.Interval> more = new ArrayList<>(cuts);
        more.add(new Expression.Interval(requireNonNull(value.role).iri, min, max));
        if (more.size() > 2 * Limits.LIST_SIZE) {
            throw new Product.TooLarge();
        }
        return new Piece(root.narrowed(value, min, max), choice, more);
    }

    /** An end of one of the condition's intervals on which its truth at the node depends. */
    private static @Nullable Cut cut(TreeNode node, Requirement condition) {
        if (condition.fit(node) != Fit.MAYBE) {
            return null;
        }
        if (condition instanceof Requirement.Within within) {
            return new Cut(node, within.min() > node.min ? within.min() : within.max() + 1);
        }
        List<TreeNode> targets = condition instanceof Requirement.Exists exists
                ? Arrays.stream(node.children)
                        .filter(child -> child.role == exists.role())
                        .toList()
                : List.of(node);
        for (TreeNode target : targets) {
            for (Requirement part : condition.parts()) {
                Cut cut = cut(target, part);
                if (cut != null) {
                    return cut;
                }
            }
        }
        return null;
    }
}
