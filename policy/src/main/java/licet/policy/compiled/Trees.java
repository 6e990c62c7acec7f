package licet.policy.compiled;

import java.util.List;
import java.util.Map;
import licet.policy.model.Expression;
import org.jspecify.annotations.Nullable;

/**
 * The trees of any use of data.
 *
 * @param expression with every term resolved
 * @param outcome the worst of any tree; null if there would be too many
 */
record Trees(Expression expression, List<Forest> forests, Saturation.@Nullable Outcome outcome) {
    /**
     * The trees of one product.
     *
     * @param first the tree of the first combination
     * @param facts those of the first tree
     * @param highest the first tree with every value at the top of its interval
     * @param variants by axis, the tree of each choice, with the first choice on every other axis
     */
    record Forest(
            Product product, TreeNode first, Facts facts, TreeNode highest, Map<Property, List<TreeNode>> variants) {}

    /** Union-free expressions of which one is unsatisfiable if any part of the usage is; empty if there are too many. */
    List<Expression> representatives() {
        return forests.stream()
                .flatMap(forest -> forest.product.representatives().stream())
                .toList();
    }

    /** The number of trees, as a measure of its memory. */
    int size() {
        return 1
                + forests.stream()
                        .mapToInt(forest -> 1
                                + forest.variants.values().stream()
                                        .mapToInt(List::size)
                                        .sum())
                        .sum();
    }

    /** Whether some part is unsatisfiable. */
    Finding contradiction() {
        return outcome == Saturation.Outcome.CLASH
                ? Finding.YES
                : outcome == Saturation.Outcome.MODEL ? Finding.NO : Finding.OPEN;
    }
}
