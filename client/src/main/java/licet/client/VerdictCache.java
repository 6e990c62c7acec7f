package licet.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The server's verdicts, by subject. Any number of threads may read and add, and one tells it of changes.
 *
 * <p>Changes are numbered. A verdict carries the number that stood when it was <em>asked for</em>, and a change leaves its number on its
 * subject's stripe. A verdict that is older than its stripe does not count. That also voids an answer that was still on its way, and one
 * that is kept under another spelling of the ID, at the price of a few neighbours being asked for again.
 *
 * <p>Eviction is by the clock algorithm, so that a hit writes nothing that threads share and moves nothing in a list.
 */
final class VerdictCache {
    /** How long after a request to the feed was sent its reply vouches for the cache. */
    static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int USES_EACH = 8;

    /** The moment before a question was sent. */
    record Ticket(long change, long nanos) {}

    /** One verdict, in a list of a subject's, the latest first. */
    private static final class Entry {
        final String use;
        final Verdict verdict;
        final long change;
        final long expires;
        final int stripe;
        final @Nullable Entry next;
        /** A race only evicts the wrong subject. */
        boolean read;

        Entry(String use, Verdict verdict, long change, long expires, int stripe, @Nullable Entry next) {
            this.use = use;
            this.verdict = verdict;
            this.change = change;
            this.expires = expires;
            this.stripe = stripe;
            this.next = next;
        }
    }

    private final int capacity;
    private final LongSupplier nanos;
    private final ConcurrentHashMap<String, Entry> subjects;
    private final AtomicLongArray stripes;
    private final AtomicLong changes = new AtomicLong();
    private volatile long clearedAt;
    private volatile long trustedUntil;
    private Iterator<Map.Entry<String, Entry>> hand = Collections.emptyIterator();

    /** {@code capacity} is in subjects, and {@code nanos} a monotonic clock. */
    VerdictCache(int capacity, LongSupplier nanos) {
        this.capacity = capacity;
        this.nanos = nanos;
        // In a sparse table a look-up seldom passes another subject, each of which is a wait for main memory.
        subjects = new ConcurrentHashMap<>(Math.min(capacity, 1 << 20));
        stripes = new AtomicLongArray(Integer.highestOneBit(Math.max(1 << 10, Math.min(capacity / 2, 1 << 20))));
        trustedUntil = nanos.getAsLong();
    }

    /** Null if it has none that can be trusted now. */
    @Nullable
    Verdict get(String subject, String use) {
        // Trust is renewed after the changes are noted, so it is read before them.
        long trusted = trustedUntil;
        Entry first = subjects.get(subject);
        for (Entry entry = first; entry != null; entry = entry.next) {
            if (entry.use.equals(use)) {
                long now = nanos.getAsLong();
                if (now - trusted >= 0
                        || now - entry.expires >= 0
                        || entry.change < clearedAt
                        || (entry.change < changes.get() && entry.change < stripes.get(entry.stripe))) {
                    return null;
                }
                if (!requireNonNull(first).read) {
                    first.read = true;
                }
                return entry.verdict;
            }
        }
        return null;
    }

    Ticket ticket() {
        return new Ticket(changes.get(), nanos.getAsLong());
    }

    /**
     * Keeps a verdict for some time from its ticket.
     *
     * @param canonical the subject's ID as the server spells it
     */
    synchronized void put(String subject, String canonical, String use, Verdict verdict, Ticket ticket, Duration life) {
        if (capacity == 0) {
            return;
        }
        while (subjects.size() >= capacity && !subjects.containsKey(subject)) {
            evictOne();
        }
        subjects.put(
                subject,
                new Entry(
                        use,
                        verdict,
                        ticket.change,
                        ticket.nanos + life.toNanos(),
                        stripe(canonical),
                        without(subjects.get(subject), use, USES_EACH - 1)));
    }

    private static @Nullable Entry without(@Nullable Entry entry, String use, int most) {
        if (entry == null || most == 0) {
            return null;
        }
        return entry.use.equals(use)
                ? without(entry.next, use, most)
                : new Entry(
                        entry.use,
                        entry.verdict,
                        entry.change,
                        entry.expires,
                        entry.stripe,
                        without(entry.next, use, most - 1));
    }

    private void evictOne() {
        if (!hand.hasNext()) {
            hand = subjects.entrySet().iterator();
        }
        if (hand.hasNext()) {
            Entry entry = hand.next().getValue();
            if (entry.read) {
                entry.read = false;
            } else {
                hand.remove();
            }
        }
    }

    void drop(String subject) {
        stripes.set(stripe(subject), changes.incrementAndGet());
        subjects.remove(subject);
    }

    void dropAll() {
        clearedAt = changes.incrementAndGet();
        subjects.clear();
    }

    /** Notes that it has been told of every change that was acknowledged before a ticket. */
    void confirm(Ticket ticket) {
        trustedUntil = ticket.nanos + TRUST_NANOS;
    }

    /** For how long it has not been trusted; negative while it is. */
    Duration lapse() {
        return Duration.ofNanos(nanos.getAsLong() - trustedUntil);
    }

    int size() {
        return subjects.size();
    }

    /** IDs that differ in case may be one person's, so they share a stripe. */
    private int stripe(String canonical) {
        int hash = canonical.toLowerCase(Locale.ROOT).hashCode() * 0x9E3779B9;
        return (hash ^ (hash >>> 16)) & (stripes.length() - 1);
    }
}
