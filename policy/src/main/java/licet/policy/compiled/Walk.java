package licet.policy.compiled;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a combination of a usage that no clause covers.
 *
 * <p>Lists multiply out, so the combinations are never built. The walk takes one property at a time and keeps only the
 * distinct sets of clauses still in play; an empty set is a gap.
 */
final class Walk {
    private Walk() {}

    /** Whether there is no gap. */
    static boolean covers(Union union, Trees usage) {
        for (int i = 0; i < usage.forests().size(); i++) {
            if (!covers(union, usage.forests().get(i))) {
                return false;
            }
        }
        return true;
    }

    /** Keeping data for too long is the usual way to miss an interval, so the highest values are tried before a walk. */
    private static boolean covers(Union union, Trees.Forest forest) {
        boolean highestCovered = false;
        for (Clause clause : union.clauses) {
            Fit fit = clause.fit(forest.first(), forest.facts());
            if (fit == Fit.YES && coversEveryChoice(clause, forest)) {
                return true;
            }
            highestCovered |=
                    fit == Fit.YES || (fit == Fit.MAYBE && clause.fit(forest.highest(), forest.facts()) == Fit.YES);
        }
        return highestCovered && walk(union, forest, null) == null;
    }

    /** Null if everything is covered; the policies that do so are then added to {@code used}. */
    static @Nullable Combination gap(Union union, Trees usage, @Nullable BitSet used) {
        for (int i = 0; i < usage.forests().size(); i++) {
            Combination gap = gap(union, usage.forests().get(i), used);
            if (gap != null) {
                return gap;
            }
        }
        return null;
    }

    /** Settles the usual cases without a walk: one clause covers all, or none touches the first combination. */
    private static @Nullable Combination gap(Union union, Trees.Forest forest, @Nullable BitSet used) {
        boolean touched = false;
        for (int i = 0; i < union.clauses.length; i++) {
            Fit fit = union.clauses[i].fit(forest.first(), forest.facts());
            if (fit == Fit.YES && coversEveryChoice(union.clauses[i], forest)) {
                if (used != null) {
                    used.set(union.policyOf[i]);
                }
                return null;
            }
            touched |= fit != Fit.NO;
        }
        return touched ? walk(union, forest, used) : new Combination(union, forest, Map.of());
    }

    private static boolean coversEveryChoice(Clause clause, Trees.Forest forest) {
        if (forest.variants().isEmpty()) {
            return true;
        }
        for (Map.Entry<Property, List<TreeNode>> axis : forest.variants().entrySet()) {
            for (TreeNode variant : axis.getValue()) {
                if (clause.fit(variant, axis.getKey()) != Fit.YES) {
                    return false;
                }
            }
        }
        return true;
    }

    private static @Nullable Combination walk(Union union, Trees.Forest forest, @Nullable BitSet used) {
        Clause[] clauses = union.clauses;
        Set<Property> open = new LinkedHashSet<>(forest.variants().keySet());
        Map<BitSet, Map<Property, Piece>> inPlay = Map.of(start(clauses, forest, open), Map.of());
        for (Property role : open) {
            Map<BitSet, Piece> pieces = pieces(clauses, forest, role);
            Map<BitSet, Map<Property, Piece>> next = new LinkedHashMap<>();
            for (Map.Entry<BitSet, Map<Property, Piece>> sofar : inPlay.entrySet()) {
                for (Map.Entry<BitSet, Piece> piece : pieces.entrySet()) {
                    BitSet both = (BitSet) sofar.getKey().clone();
                    both.and(piece.getKey());
                    Map<Property, Piece> chosen =
                            next.computeIfAbsent(both, key -> with(sofar.getValue(), role, piece.getValue()));
                    if (both.isEmpty()) {
                        return new Combination(union, forest, chosen);
                    }
                }
                Product.withinLimit(next.size());
            }
            inPlay = next;
        }
        for (BitSet covering : inPlay.keySet()) {
            if (covering.isEmpty()) {
                return new Combination(union, forest, Map.of());
            }
            if (used != null && covering.stream().noneMatch(clause -> used.get(union.policyOf[clause]))) {
                used.set(union.policyOf[covering.nextSetBit(0)]);
            }
        }
        return null;
    }

    /** The clauses that fit where there is no choice. Adds to {@code open} the roles whose intervals give one. */
    private static BitSet start(Clause[] clauses, Trees.Forest forest, Set<Property> open) {
        BitSet start = new BitSet();
        for (int i = 0; i < clauses.length; i++) {
            boolean fits = true;
            for (int j = 0; j < clauses[i].roles.length && fits; j++) {
                Property role = clauses[i].roles[j];
                Fit fit = open.contains(role) ? Fit.YES : clauses[i].conditions[j].fit(forest.first());
                if (fit == Fit.MAYBE && role != null) {
                    open.add(role);
                } else {
                    fits = fit == Fit.YES;
                }
            }
            start.set(i, fits);
        }
        return start;
    }

    /** One piece for each distinct set of clauses that some value of the role satisfies. */
    private static Map<BitSet, Piece> pieces(Clause[] clauses, Trees.Forest forest, Property role) {
        List<TreeNode> variants = forest.variants().getOrDefault(role, List.of(forest.first()));
        List<Piece> pieces = new ArrayList<>();
        for (int i = 0; i < variants.size(); i++) {
            new Piece(variants.get(i), i, List.of()).split(role, clauses, pieces);
        }
        Map<BitSet, Piece> distinct = new LinkedHashMap<>();
        for (Piece piece : pieces) {
            BitSet fitting = new BitSet();
            for (int i = 0; i < clauses.length; i++) {
                fitting.set(i, clauses[i].fit(piece.root(), role) == Fit.YES);
            }
            distinct.putIfAbsent(fitting, piece);
        }
        return distinct;
    }

    private static Map<Property, Piece> with(Map<Property, Piece> chosen, Property role, Piece piece) {
        Map<Property, Piece> more = new LinkedHashMap<>(chosen);
        more.put(role, piece);
        return more;
    }
}
