package licet.policy.compiled;

import java.util.List;

/** A class expression, compiled for evaluation on a tree that is read as a complete description of a model. */
sealed interface Requirement {
    Fit fit(TreeNode node);

    /** Whether it lies in PL: then adding to a tree cannot make it false. */
    default boolean isPositive() {
        return !(this instanceof Not || this instanceof AtLeast || this instanceof Unknown || this instanceof Absent)
                && parts().stream().allMatch(Requirement::isPositive);
    }

    /** The conditions directly inside this one. */
    default List<Requirement> parts() {
        return List.of();
    }

    record Is(Concept concept) implements Requirement {
        @Override
        public Fit fit(TreeNode node) {
            return node.has(concept) ? Fit.YES : Fit.NO;
        }
    }

    record And(List<Requirement> parts) implements Requirement {
        static final Requirement TRUE = new And(List.of());

        @Override
        public Fit fit(TreeNode node) {
            Fit fit = Fit.YES;
            for (int i = 0; i < parts.size() && fit != Fit.NO; i++) {
                fit = fit.and(parts.get(i).fit(node));
            }
            return fit;
        }
    }

    record Or(List<Requirement> parts) implements Requirement {
        static final Requirement FALSE = new Or(List.of());

        @Override
        public Fit fit(TreeNode node) {
            Fit fit = Fit.NO;
            for (int i = 0; i < parts.size() && fit != Fit.YES; i++) {
                fit = fit.or(parts.get(i).fit(node));
            }
            return fit;
        }
    }

    record Exists(Property role, Requirement filler) implements Requirement {
        @Override
        public Fit fit(TreeNode node) {
            Fit fit = Fit.NO;
            for (TreeNode child : node.children) {
                if (child.role == role) {
                    fit = fit.or(filler.fit(child));
                }
            }
            return fit;
        }

        @Override
        public List<Requirement> parts() {
            return List.of(filler);
        }
    }

    /** Holds at a value node. */
    record Within(long min, long max) implements Requirement {
        @Override
        public Fit fit(TreeNode node) {
            if (Math.max(min, node.min) > Math.min(max, node.max)) {
                return Fit.NO;
            }
            return min <= node.min && node.max <= max ? Fit.YES : Fit.MAYBE;
        }
    }

    record Not(Requirement negated) implements Requirement {
        @Override
        public Fit fit(TreeNode node) {
            return negated.fit(node).not();
        }

        @Override
        public List<Requirement> parts() {
            return List.of(negated);
        }
    }

    /** At least two successors. Two value nodes may stand for one value, so they never make it certain. */
    record AtLeast(int count, Property role, Requirement filler) implements Requirement {
        @Override
        public Fit fit(TreeNode node) {
            int possible = 0;
            int certain = 0;
            for (TreeNode child : node.children) {
                Fit fit = child.role == role ? filler.fit(child) : Fit.NO;
                possible += fit == Fit.NO ? 0 : 1;
                certain += fit == Fit.YES && !role.isData ? 1 : 0;
            }
            return certain >= count ? Fit.YES : possible >= count ? Fit.MAYBE : Fit.NO;
        }

        @Override
        public List<Requirement> parts() {
            return List.of(filler);
        }
    }

    /** Something that trees cannot evaluate, such as a datatype other than the integers. */
    record Unknown() implements Requirement {
        @Override
        public Fit fit(TreeNode node) {
            return Fit.MAYBE;
        }
    }

    /** False in every tree, whose nodes are anonymous and have no loops; a model may yet make it true. */
    record Absent() implements Requirement {
        @Override
        public Fit fit(TreeNode node) {
            return Fit.NO;
        }
    }
}
