package licet.policy.compiled;

/** The truth of a condition at a node. A node stands for every choice of values from its intervals. */
enum Fit {
    NO,
    /** True for some choices only, or not known. */
    MAYBE,
    YES;

    Fit and(Fit other) {
        return compareTo(other) <= 0 ? this : other;
    }

    Fit or(Fit other) {
        return compareTo(other) >= 0 ? this : other;
    }

    Fit not() {
        return this == YES ? NO : this == NO ? YES : MAYBE;
    }
}
