package licet.runtime.http;

/** How much of a process a route's requests can take, by which the {@link Gate} admits them. Every route declares one. */
public enum Load {
    /** Work in proportion to the request's body. Only large bodies wait for room. */
    ORDINARY,

    /** A reply of any length, such as an export. Only a few of these run at once. */
    LONG_READ
}
