package licet.runtime.registry;

import java.time.Duration;
import java.time.Instant;
import licet.runtime.auth.Revocations;

/** Revocations, kept in the registry until their tokens have expired. */
final class RevokedTokens implements Revocations {
    static final String PREFIX = "revoked/";

    private static final String UNTIL = "until";

    private final Registry registry;

    RevokedTokens(Registry registry) {
        this.registry = registry;
    }

    @Override
    public boolean contains(String tokenId) {
        return registry.get(PREFIX + tokenId) != null;
    }

    @Override
    public void add(String tokenId, Instant expires) {
        registry.writeThrough(PREFIX + tokenId, Registry.fact().put(UNTIL, expires.toEpochMilli()));
    }

    /** Waits a day longer than it must, in case another process's clock is behind. */
    void dropLapsed() {
        long lapsed = Instant.now().minus(Duration.ofDays(1)).toEpochMilli();
        registry.withPrefix(PREFIX).forEach((key, fact) -> {
            if (fact.path(UNTIL).asLong(Long.MAX_VALUE) < lapsed) {
                registry.write(key, null);
            }
        });
    }
}
