package licet.runtime.registry;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import licet.policy.json.Json;
import licet.runtime.auth.Revocations;

/** Revocations, kept in the registry until their tokens have expired. */
final class RevokedTokens implements Revocations {

    private static final String UNTIL = "until";

    private final Registry registry;

    private final InstantSource clock;

    RevokedTokens(Registry registry, InstantSource clock) {
        this.clock = clock;
        this.registry = registry;
    }

    @Override
    public boolean contains(String tokenId) {
        return registry.get(Fact.REVOKED_TOKEN.of(tokenId)) != null;
    }

    @Override
    public void add(String tokenId, Instant expires) {
        registry.put(Fact.REVOKED_TOKEN.of(tokenId), Json.object().put(UNTIL, expires.toEpochMilli()));
    }

    /** Waits a day longer than it must, in case another process's clock is behind. */
    void dropLapsed() {
        long lapsed = clock.instant().minus(Duration.ofDays(1)).toEpochMilli();
        registry.all(Fact.REVOKED_TOKEN).forEach((tokenId, fact) -> {
            if (fact.path(UNTIL).asLong(Long.MAX_VALUE) < lapsed) {
                registry.write(Fact.REVOKED_TOKEN.of(tokenId), null);
            }
        });
    }
}
