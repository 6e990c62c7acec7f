package licet.policy.compiled;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;

/**
 * The classes of a tree as a hash set of numbers, so that most of a clause is checked without walking the tree.
 *
 * <p>A fact says "the node at the end of this path of functional properties has this class". It is the path's IDs and
 * the class's ID packed into one long, so two facts are equal only if they say the same.
 */
final class Facts {
    private static final int CONCEPT_BITS = 27;
    private static final int ROLE_BITS = 12;
    private static final int MAX_STEPS = 3;
    private static final long ROOT = 0;

    /** Open addressing, at most half full. No fact is zero. */
    private final long[] table;

    Facts(TreeNode root) {
        List<Long> facts = new ArrayList<>();
        collect(root, ROOT, facts);
        table = new long[4 * Integer.highestOneBit(facts.size() | 1)];
        facts.forEach(fact -> table[slot(fact)] = fact);
    }

    boolean containsAll(long[] facts) {
        for (long fact : facts) {
            if (table[slot(fact)] != fact) {
                return false;
            }
        }
        return true;
    }

    /** Moves what can be said as facts from a condition into the list, and returns the rest. */
    static Requirement extract(Requirement condition, List<Long> facts) {
        return extract(condition, ROOT, facts);
    }

    private static Requirement extract(Requirement condition, long path, List<Long> facts) {
        if (condition instanceof Requirement.Is is && isNumbered(is.concept())) {
            facts.add(fact(path, is.concept()));
            return Requirement.And.TRUE;
        } else if (condition instanceof Requirement.And) {
            List<Requirement> rest = new ArrayList<>();
            condition.parts().forEach(part -> rest.add(extract(part, path, facts)));
            rest.removeIf(Requirement.And.TRUE::equals);
            return rest.isEmpty()
                    ? Requirement.And.TRUE
                    : rest.size() == 1 ? rest.get(0) : new Requirement.And(List.copyOf(rest));
        } else if (condition instanceof Requirement.Exists exists && canExtend(path, exists.role())) {
            // ∃r.(C ⊓ D) ≡ ∃r.C ⊓ ∃r.D, as r is functional
            int before = facts.size();
            Requirement rest = extract(exists.filler(), extend(path, exists.role()), facts);
            return rest.equals(Requirement.And.TRUE) && facts.size() > before
                    ? rest
                    : new Requirement.Exists(exists.role(), rest);
        }
        return condition;
    }

    private static void collect(TreeNode node, long path, List<Long> facts) {
        for (Concept concept : node.concepts) {
            if (isNumbered(concept)) {
                facts.add(fact(path, concept));
            }
        }
        for (TreeNode child : node.children) {
            Property role = requireNonNull(child.role);
            if (canExtend(path, role)) {
                collect(child, extend(path, role), facts);
            }
        }
    }

    private int slot(long fact) {
        int slot = (int) ((fact * 0x9E3779B97F4A7C15L) >>> 40) & (table.length - 1);
        while (table[slot] != fact && table[slot] != 0) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }

    private static boolean isNumbered(Concept concept) {
        return concept.id > 0 && concept.id < 1 << CONCEPT_BITS;
    }

    private static boolean canExtend(long path, Property role) {
        return role.functional && role.id > 0 && role.id < 1 << ROLE_BITS && path < 1L << ((MAX_STEPS - 1) * ROLE_BITS);
    }

    private static long extend(long path, Property role) {
        return (path << ROLE_BITS) | role.id;
    }

    private static long fact(long path, Concept concept) {
        return (path << CONCEPT_BITS) | concept.id;
    }
}
