package licet.policy.compiled;

/** What the fast path can say. */
public enum Finding {
    YES,
    NO,
    /** The fast path is not complete for this question. */
    OPEN
}
