package licet.runtime.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import licet.runtime.auth.Caller;

/** Gives each caller so many requests a second, and as many at once: the generic cell rate algorithm. */
final class RateLimit {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final int perSecond;

    /** For each caller, the time at which its requests so far would have been spread out at the allowed rate. */
    private final Cache<Caller, AtomicLong> paidAt = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterAccess(Duration.ofSeconds(10))
            .build();

    RateLimit(int perSecond) {
        this.perSecond = perSecond;
    }

    /** Counts a request at a {@link System#nanoTime}, or refuses it with status 429, which costs the caller nothing. */
    void take(Caller caller, long now) {
        AtomicLong paid = paidAt.get(caller, first -> new AtomicLong(now));
        while (true) {
            long before = paid.get();
            long debt = Math.max(0, before - now) + SECOND / perSecond;
            if (debt > SECOND) {
                throw new Problem(
                        429,
                        "each caller's requests are limited to " + perSecond
                                + " a second; slow down, or send records in batches");
            }
            if (paid.compareAndSet(before, now + debt)) {
                return;
            }
        }
    }
}
