package licet.runtime.http;

/** What the {@link AuditTrail} records of a route's requests. Every route declares one. */
public enum Audit {
    /** Nothing: the route gives out no personal data. */
    NONE(""),

    /** A read, unless subjects read their own data. */
    READ("read"),

    /** The same, but only if the query names a subject or a consent. Otherwise the answer is about everyone. */
    READ_IF_NARROWED("read"),

    EXPORT("export"),
    ERASURE("erasure");

    private final String action;

    Audit(String action) {
        this.action = action;
    }

    /** The {@code action} of an entry. */
    String action() {
        return action;
    }
}
