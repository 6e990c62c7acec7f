package licet.runtime.consentlog;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import licet.policy.model.Version;
import licet.runtime.auth.Secret;

/**
 * Who has been erased, by pseudonym, and up to when. Every process knows all erasures from its start, so a record that
 * was in flight, or is replayed, cannot bring anyone back. Safe to share between threads.
 */
public final class Erasures {
    private final Secret secret;
    private final Duration period;
    private final Map<String, Long> times = new ConcurrentHashMap<>();
    private final AtomicLong latest = new AtomicLong(Long.MIN_VALUE);

    /** {@code period} is the time after which nothing of an erased person is left on any disk. */
    public Erasures(Secret secret, Duration period) {
        this.secret = secret;
        this.period = period;
    }

    public Duration period() {
        return period;
    }

    /** How often each service looks for deleted bytes to remove: daily, by default. */
    public Duration cleanUpInterval() {
        return period.dividedBy(28);
    }

    public void add(Change.Erasure erasure) {
        times.merge(erasure.pseudonym(), erasure.at(), Math::max);
        latest.accumulateAndGet(erasure.at(), Math::max);
    }

    /** Whether a record of the subject, dated or received at that time, must be dropped. */
    public boolean covers(String subject, long time) {
        return time <= latest.get() && coversPseudonym(secret.pseudonym(subject), time);
    }

    public boolean coversPseudonym(String pseudonym, long time) {
        return time <= times.getOrDefault(pseudonym, Long.MIN_VALUE);
    }

    /** The time of a subject's latest erasure; 0 if there is none. */
    public long timeOf(String pseudonym) {
        return times.getOrDefault(pseudonym, 0L);
    }

    public boolean covers(Version version) {
        return version.kind() == Version.Kind.CONSENT && covers(version.owner(), version.earliest());
    }

    /** The erasures at or after a time. */
    public List<Change.Erasure> since(long time) {
        return times.entrySet().stream()
                .filter(entry -> entry.getValue() >= time)
                .map(entry -> new Change.Erasure(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** What to tell the writer of a record that is dropped. */
    public static String warning() {
        return "the record was dropped: it is dated before its subject's erasure";
    }
}
