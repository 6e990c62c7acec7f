package licet.policy.model;

/** Bounds on input, well above real use. docs/formats.md lists them. */
public final class Limits {
    /** Bytes of one record as it is sent. */
    public static final int RECORD_BYTES = 1 << 20;

    /** Bytes of one HTTP request's body, after decompression. */
    public static final int BODY_BYTES = 64 << 20;

    /** Levels of nesting in one record. */
    public static final int DEPTH = 64;

    /** Members of one list of terms, policies or objections. */
    public static final int LIST_SIZE = 1_000;

    /** Terms in one record, over all its lists. */
    public static final int TERMS = 10_000;

    /** Characters of an ID or a term. */
    public static final int NAME_LENGTH = 512;

    /** Bytes of one subject's versions, by {@link Version#size}, past which subjects and applications can add no grant. */
    public static final int HISTORY_BYTES = 32 << 20;

    /** The same, past which every verdict on the subject is undecided, and they can add nothing at all. */
    public static final int FULL_HISTORY_BYTES = 40 << 20;

    /** Bytes of the different policies, objections and withdrawn scopes that one verdict can take into account. */
    public static final int IN_FORCE_BYTES = 8 << 20;

    /** Versions of a consent, and of an application's policy, that one result names. */
    public static final int NAMED_VERSIONS = 32;

    private Limits() {}
}
