package licet.runtime.auth;

import java.time.Instant;

/** The tokens that have been revoked, by their IDs. */
public interface Revocations {
    /** Asked on every request, so it answers from memory. */
    boolean contains(String tokenId);

    /** Revokes a token. The record is needed only until the token expires. */
    void add(String tokenId, Instant expires);
}
