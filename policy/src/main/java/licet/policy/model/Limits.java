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

    private Limits() {}
}
