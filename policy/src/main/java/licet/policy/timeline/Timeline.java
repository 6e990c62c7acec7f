package licet.policy.timeline;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import licet.policy.model.Policy;
import licet.policy.model.Version;
import org.jspecify.annotations.Nullable;

/**
 * The history of one subject's consent, or of one application's policy. It is a function of the set of versions, so
 * the order in which they arrived plays no part. Immutable.
 */
public final class Timeline {
    public static final Timeline EMPTY = new Timeline(List.of());

    /** A version with its identity. */
    public record Entry(String identity, Version version) {
        /** One of its policies. */
        public Standing.Grant grant(Policy policy) {
            return new Standing.Grant(identity, version.consentId(), policy);
        }
    }

    /** The winner of a tie sorts last: a withdrawal, then what permits nothing, then a hold or restriction that stands, then the greater hash. */
    private static final Comparator<Entry> ORDER = Comparator.<Entry>comparingLong(entry -> entry.version.timestamp())
            .thenComparing(entry -> entry.version.isWithdrawal() || entry.version.isScopedWithdrawal())
            .thenComparing(entry -> entry.version.unreadable())
            .thenComparing(entry ->
                    entry.version.measure() != null && entry.version.measure().stands())
            .thenComparing(Entry::identity);

    private final List<Entry> entries;
    private final List<Entry> effective;
    private final long[] changes;

    private Timeline(List<Entry> entries) {
        this.entries = entries;
        List<Version> untimed = entries.stream()
                .map(Entry::version)
                .filter(version -> version.receipt().timesVersion() && version.replaces())
                .toList();
        effective = untimed.isEmpty()
                ? entries
                : entries.stream()
                        .map(entry -> afterVoiding(entry, untimed))
                        .filter(Objects::nonNull)
                        .toList();
        TreeSet<Long> times = new TreeSet<>();
        for (Entry entry : effective) {
            times.add(entry.version.timestamp());
            if (entry.version.expires() != null) {
                times.add(entry.version.expires());
            }
        }
        changes = times.stream().mapToLong(Long::longValue).toArray();
    }

    /** Of versions with one identity, the first counts. */
    public static Timeline of(Collection<Version> versions) {
        Map<String, Entry> distinct = new HashMap<>();
        for (Version version : versions) {
            String identity = version.identity();
            distinct.putIfAbsent(identity, new Entry(identity, version));
        }
        return distinct.isEmpty()
                ? EMPTY
                : new Timeline(distinct.values().stream().sorted(ORDER).toList());
    }

    /** With one more version, unless it has that one. */
    public Timeline with(Version version) {
        Entry added = new Entry(version.identity(), version);
        return entries.stream().anyMatch(entry -> entry.identity.equals(added.identity))
                ? this
                : new Timeline(Stream.concat(entries.stream(), Stream.of(added))
                        .sorted(ORDER)
                        .toList());
    }

    /** As it would be if a version had never come. */
    public Timeline without(String identity) {
        return new Timeline(entries.stream()
                .filter(entry -> !entry.identity.equals(identity))
                .toList());
    }

    /** Every version, oldest first. */
    public List<Entry> entries() {
        return entries;
    }

    /** Whether a later write kept a version from ever taking effect. */
    public boolean isVoided(Entry entry) {
        return effective.stream().noneMatch(other -> other.identity.equals(entry.identity));
    }

    /** When the latest write was received; 0 if there is none. */
    public long lastReceipt() {
        long last = 0;
        for (Entry entry : entries) {
            last = Math.max(last, entry.version.receipt().at());
        }
        return last;
    }

    /** The present by a clock that may be behind the one that received a write. */
    public long now(long clock) {
        return Math.max(clock, lastReceipt());
    }

    /** The number of periods into which the changes cut time. */
    public int periods() {
        return changes.length + 1;
    }

    /** The period in which a time lies. The standing is the same throughout one. */
    public int period(long time) {
        int found = Arrays.binarySearch(changes, time);
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** What is in force at a time. */
    public Standing at(long time, Containment containment) {
        Fold fold = new Fold(containment);
        for (Entry entry : effective) {
            if (entry.version.timestamp() > time) {
                break;
            }
            fold.apply(entry);
        }
        return fold.at(time);
    }

    /**
     * A write without a time means "from now on", so it voids the later-dated versions that were waiting to take
     * effect. A withdrawal of everything, and an unreadable version, void no objection. A {@code withdraws} record replaces no version, so
     * it neither voids nor is voided. Null if nothing is left of the version.
     */
    private static @Nullable Entry afterVoiding(Entry entry, List<Version> untimed) {
        Version version = entry.version;
        if (version.timestamp() <= version.receipt().at()
                || !version.withdraws().isEmpty()
                || version.measure() != null) {
            return entry;
        }
        Entry left = entry;
        for (Version write : untimed) {
            if (version.timestamp() <= write.timestamp() || version.receipt().at() > write.timestamp()) {
                continue;
            }
            boolean endsAll = write.isWithdrawal() && write.consentId() == null;
            boolean sameId = Objects.equals(write.consentId(), version.consentId());
            boolean voidsGrants = sameId || (endsAll && version.grants());
            if (voidsGrants && (version.objections().isEmpty() || (sameId && !write.unreadable()))) {
                return null;
            }
            if (voidsGrants) {
                left = new Entry(entry.identity, version.withPolicies(List.of()));
            }
        }
        return left;
    }
}
