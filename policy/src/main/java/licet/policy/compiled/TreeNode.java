package licet.policy.compiled;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An individual with its classes and successors, or a data value within an interval. Only {@link Saturation} changes
 * one, before it is shared. Arrays, because nodes have a handful of each and are scanned on every check.
 */
final class TreeNode {
    private static final Concept[] NO_CONCEPTS = {};
    private static final TreeNode[] NO_NODES = {};

    /** The property that leads here; null at the root. */
    final @Nullable Property role;

    Concept[] concepts = NO_CONCEPTS;
    long conceptBits;
    TreeNode[] children = NO_NODES;
    long min = Long.MIN_VALUE;
    long max = Long.MAX_VALUE;

    TreeNode(@Nullable Property role) {
        this.role = role;
    }

    boolean has(Concept concept) {
        if ((conceptBits & concept.bit) != 0) {
            for (Concept own : concepts) {
                if (own == concept) {
                    return true;
                }
            }
        }
        return false;
    }

    void add(Concept concept) {
        concepts = Arrays.copyOf(concepts, concepts.length + 1);
        concepts[concepts.length - 1] = concept;
        conceptBits |= concept.bit;
    }

    void add(TreeNode child) {
        children = Arrays.copyOf(children, children.length + 1);
        children[children.length - 1] = child;
    }

    @Nullable
    TreeNode child(Property by) {
        for (TreeNode child : children) {
            if (child.role == by) {
                return child;
            }
        }
        return null;
    }

    /** A tree like this one in which every value is the greatest of its interval; this one, if it has no values. */
    TreeNode highest() {
        TreeNode[] pinned = Arrays.stream(children).map(TreeNode::highest).toArray(TreeNode[]::new);
        boolean isValue = role != null && role.isData;
        return isValue || !Arrays.equals(pinned, children) ? copy(isValue ? max : min, max, pinned) : this;
    }

    /** A tree like this one in which one value node has another interval. */
    TreeNode narrowed(TreeNode value, long newMin, long newMax) {
        TreeNode[] inner = children.clone();
        for (int i = 0; i < children.length; i++) {
            inner[i] = children[i].narrowed(value, newMin, newMax);
        }
        return this == value ? copy(newMin, newMax, inner) : copy(min, max, inner);
    }

    private TreeNode copy(long newMin, long newMax, TreeNode[] newChildren) {
        TreeNode copy = new TreeNode(role);
        copy.concepts = concepts;
        copy.conceptBits = conceptBits;
        copy.min = newMin;
        copy.max = newMax;
        copy.children = newChildren;
        return copy;
    }
}
