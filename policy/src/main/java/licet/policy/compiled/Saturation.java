package licet.policy.compiled;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Builds the tree of a union-free expression, and adds to it all that the rules force.
 *
 * <p>Every step is an entailment, so what holds in the tree follows from the expression. The converse needs the tree
 * to be a model of the vocabulary. That is not assumed but checked, rule by rule, once nothing more can be added.
 */
final class Saturation {
    /** Stops a cyclic definition, such as {@code A ⊑ ∃r.A}. */
    private static final int MAX_DERIVED_NODES = 200;

    /** What a saturated tree shows. */
    enum Outcome {
        /** The tree is a model: what is false in it does not follow. */
        MODEL,
        /** Only what is true in the tree can be relied on. */
        INCOMPLETE,
        /** The expression is unsatisfiable. */
        CLASH
    }

    final TreeNode root = new TreeNode(null);
    final Outcome outcome;

    private final Rules rules;
    private final List<TreeNode> nodes = new ArrayList<>(List.of(root));
    private final Set<List<Object>> witnessed = new HashSet<>();
    private int maxNodes = Integer.MAX_VALUE;
    private boolean changed;
    private boolean clash;

    Saturation(Requirement expression, Rules rules) {
        this.rules = rules;
        enforce(root, expression);
        maxNodes = nodes.size() + MAX_DERIVED_NODES;
        do {
            changed = false;
            for (int i = 0; i < nodes.size() && !clash; i++) {
                applyRules(nodes.get(i));
            }
        } while (changed && !clash);
        outcome = clash ? Outcome.CLASH : isModel(expression) ? Outcome.MODEL : Outcome.INCOMPLETE;
    }

    private void applyRules(TreeNode node) {
        for (Rule rule : rulesAt(node)) {
            if (rule.monotone && rule.premise.fit(node) == Fit.YES) {
                enforce(node, rule.conclusion);
            }
        }
    }

    private boolean isModel(Requirement expression) {
        return !rules.neverComplete
                && expression.fit(root) == Fit.YES
                && nodes.stream()
                        .allMatch(node -> (node.role == null || !node.role.foreign)
                                && rulesAt(node).stream().allMatch(rule -> rule.holdsAt(node)));
    }

    private List<Rule> rulesAt(TreeNode node) {
        if (node.role != null && node.role.isData) {
            return List.of();
        }
        List<Rule> found = new ArrayList<>(rules.everywhere);
        for (Concept concept : node.concepts) {
            found.addAll(concept.rules);
        }
        for (TreeNode child : node.children) {
            found.addAll(requireNonNull(child.role).rules);
        }
        return found;
    }

    /** Makes a condition true as far as that takes no choice. */
    private void enforce(TreeNode node, Requirement condition) {
        if (condition instanceof Requirement.Is is) {
            // A ⊢ B, for every B above A
            is.concept().ancestors.forEach(ancestor -> addConcept(node, ancestor));
        } else if (condition instanceof Requirement.And) {
            // C ⊓ D ⊢ C, D
            condition.parts().forEach(part -> enforce(node, part));
        } else if (condition instanceof Requirement.Exists exists) {
            enforceExists(node, exists);
        } else if (condition instanceof Requirement.Within within) {
            // [a,b] ⊓ [c,d] ⊢ [max(a,c), min(b,d)], and an empty interval is ⊥
            changed |= within.min() > node.min || within.max() < node.max;
            node.min = Math.max(node.min, within.min());
            node.max = Math.min(node.max, within.max());
            clash |= node.min > node.max;
        } else if (condition instanceof Requirement.Not not) {
            forbid(node, not.negated());
        } else {
            clash |= condition.equals(Requirement.Or.FALSE);
        }
    }

    /** ∃r.C ⊢ an r-successor in C; the one that is there, if r is functional. */
    private void enforceExists(TreeNode node, Requirement.Exists exists) {
        Property role = exists.role();
        // Value nodes stand for integers, so no other data range may make one.
        if (role.isData && !(exists.filler() instanceof Requirement.Within)) {
            return;
        }
        TreeNode child = role.functional ? node.child(role) : null;
        if (child == null) {
            if (nodes.size() >= maxNodes || exists.fit(node) == Fit.YES || !witnessed.add(List.of(node, exists))) {
                return;
            }
            child = new TreeNode(role);
            node.add(child);
            nodes.add(child);
            changed = true;
        }
        enforce(child, exists.filler());
    }

    private void forbid(TreeNode node, Requirement condition) {
        if (condition instanceof Requirement.Not not) {
            // ¬¬C ⊢ C
            enforce(node, not.negated());
        } else if (condition instanceof Requirement.Exists exists) {
            // ¬∃r.C ⊢ ¬C at every r-successor
            for (TreeNode child : node.children) {
                if (child.role == exists.role()) {
                    forbid(child, exists.filler());
                }
            }
        } else {
            // C, ¬C ⊢ ⊥
            clash |= condition.isPositive() && condition.fit(node) == Fit.YES;
        }
    }

    /** Two classes of one disjoint group ⊢ ⊥. */
    private void addConcept(TreeNode node, Concept concept) {
        if (node.has(concept)) {
            return;
        }
        clash |= concept.unsatisfiable;
        for (Concept other : node.concepts) {
            clash |= !Collections.disjoint(other.disjointGroups, concept.disjointGroups);
        }
        node.add(concept);
        changed = true;
    }
}
