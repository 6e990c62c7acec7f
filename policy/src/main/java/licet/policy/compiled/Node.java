package licet.policy.compiled;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An individual with its classes and successors, or a data value within an interval. Only {@link Saturation} changes
 * one, before it is shared. Arrays, because nodes have a handful of each and are scanned on every check.
 */
final class Node {
    private static final Concept[] NO_CONCEPTS = {};
    private static final Node[] NO_NODES = {};

    /** The property that leads here; null at the root. */
    final @Nullable Role role;

    Concept[] concepts = NO_CONCEPTS;
    long conceptBits;
    Node[] children = NO_NODES;
    long min = Long.MIN_VALUE;
    long max = Long.MAX_VALUE;

    Node(@Nullable Role role) {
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

    void add(Node child) {
        children = Arrays.copyOf(children, children.length + 1);
        children[children.length - 1] = child;
    }

    @Nullable
    Node child(Role by) {
        for (Node child : children) {
            if (child.role == by) {
                return child;
            }
        }
        return null;
    }

    /** A tree like this one in which every value is the greatest of its interval; this one, if it has no values. */
    Node highest() {
        Node[] pinned = Arrays.stream(children).map(Node::highest).toArray(Node[]::new);
        boolean isValue = role != null && role.isData;
        return isValue || !Arrays.equals(pinned, children) ? copy(isValue ? max : min, max, pinned) : this;
    }

    /** A tree like this one in which one value node has another interval. */
    Node narrowed(Node value, long newMin, long newMax) {
        Node[] inner = children.clone();
        for (int i = 0; i < children.length; i++) {
            inner[i] = children[i].narrowed(value, newMin, newMax);
        }
        return this == value ? copy(newMin, newMax, inner) : copy(min, max, inner);
    }

    private Node copy(long newMin, long newMax, Node[] newChildren) {
        Node copy = new Node(role);
        copy.concepts = concepts;
        copy.conceptBits = conceptBits;
        copy.min = newMin;
        copy.max = newMax;
        copy.children = newChildren;
        return copy;
    }
}
