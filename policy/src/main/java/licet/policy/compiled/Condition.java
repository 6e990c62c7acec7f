package licet.policy.compiled;

import java.util.List;

/** A class expression, compiled for evaluation on a tree that is read as a complete description of a model. */
sealed interface Condition {
    Fit fit(Node node);

    /** Whether it lies in PL: then adding to a tree cannot make it false. */
    default boolean isPositive() {
        return !(this instanceof Not || this instanceof AtLeast || this instanceof Unknown || this instanceof Absent)
                && parts().stream().allMatch(Condition::isPositive);
    }

    /** The conditions directly inside this one. */
    default List<Condition> parts() {
        return List.of();
    }

    record Is(Concept concept) implements Condition {
        @Override
        public Fit fit(Node node) {
            return node.has(concept) ? Fit.YES : Fit.NO;
        }
    }

    record And(List<Condition> parts) implements Condition {
        static final Condition TRUE = new And(List.of());

        @Override
        public Fit fit(Node node) {
            Fit fit = Fit.YES;
            for (int i = 0; i < parts.size() && fit != Fit.NO; i++) {
                fit = fit.and(parts.get(i).fit(node));
            }
            return fit;
        }
    }

    record Or(List<Condition> parts) implements Condition {
        static final Condition FALSE = new Or(List.of());

        @Override
        public Fit fit(Node node) {
            Fit fit = Fit.NO;
            for (int i = 0; i < parts.size() && fit != Fit.YES; i++) {
                fit = fit.or(parts.get(i).fit(node));
            }
            return fit;
        }
    }

    record Exists(Role role, Condition filler) implements Condition {
        @Override
        public Fit fit(Node node) {
            Fit fit = Fit.NO;
            for (Node child : node.children) {
                if (child.role == role) {
                    fit = fit.or(filler.fit(child));
                }
            }
            return fit;
        }

        @Override
        public List<Condition> parts() {
            return List.of(filler);
        }
    }

    /** Holds at a value node. */
    record Within(long min, long max) implements Condition {
        @Override
        public Fit fit(Node node) {
            if (Math.max(min, node.min) > Math.min(max, node.max)) {
                return Fit.NO;
            }
            return min <= node.min && node.max <= max ? Fit.YES : Fit.MAYBE;
        }
    }

    record Not(Condition negated) implements Condition {
        @Override
        public Fit fit(Node node) {
            return negated.fit(node).not();
        }

        @Override
        public List<Condition> parts() {
            return List.of(negated);
        }
    }

    /** At least two successors. Two value nodes may stand for one value, so they never make it certain. */
    record AtLeast(int count, Role role, Condition filler) implements Condition {
        @Override
        public Fit fit(Node node) {
            int possible = 0;
            int certain = 0;
            for (Node child : node.children) {
                Fit fit = child.role == role ? filler.fit(child) : Fit.NO;
                possible += fit == Fit.NO ? 0 : 1;
                certain += fit == Fit.YES && !role.isData ? 1 : 0;
            }
            return certain >= count ? Fit.YES : possible >= count ? Fit.MAYBE : Fit.NO;
        }

        @Override
        public List<Condition> parts() {
            return List.of(filler);
        }
    }

    /** Something that trees cannot evaluate, such as a datatype other than the integers. */
    record Unknown() implements Condition {
        @Override
        public Fit fit(Node node) {
            return Fit.MAYBE;
        }
    }

    /** False in every tree, whose nodes are anonymous and have no loops; a model may yet make it true. */
    record Absent() implements Condition {
        @Override
        public Fit fit(Node node) {
            return Fit.NO;
        }
    }
}
