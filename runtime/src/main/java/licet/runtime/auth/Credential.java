package licet.runtime.auth;

import java.time.Instant;

/**
 * What a token with a good signature says.
 *
 * @param id names the token in a revocation, and tells nothing about its bearer
 */
public record Credential(String id, Caller caller, Instant expires) {}
