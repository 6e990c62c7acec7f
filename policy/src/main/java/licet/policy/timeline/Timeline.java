package licet.policy.timeline;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import licet.policy.model.ContentHash;
import licet.policy.model.Origin;
import licet.policy.model.Policy;
import licet.policy.model.Version;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * The history of one subject's consent, or of one application's policy. It is a function of the set of versions, so
 * the order in which they arrived plays no part. Immutable.
 */
public final class Timeline {
    public static final Timeline EMPTY = ofSorted();

    /** A version with its identity. */
    public record Entry(String identity, Version version) {
        /** One of its policies. */
        public Standing.Grant grant(Policy policy) {
            return new Standing.Grant(identity, version.consentId(), policy);
        }
    }

    /**
     * The winner of a tie sorts last: a withdrawal, then what permits nothing, then a hold or restriction that stands, then the
     * greater hash. A database's changes follow its log, and win over other grants. The lifting of an objection loses every tie.
     */
    private static final Comparator<Version> TIME_ORDER = Comparator.comparingLong(Version::timestamp)
            .thenComparing(version -> version.lifts().isEmpty())
            .thenComparing(version -> (version.isWithdrawal() || version.isScopedWithdrawal() || version.unreadable())
                    && !version.origin().hasPosition())
            .thenComparing(Version::origin, Origin.LOG_ORDER)
            .thenComparing(version -> version.isWithdrawal() || version.isScopedWithdrawal())
            .thenComparing(Version::unreadable)
            .thenComparing(
                    version -> version.measure() != null && version.measure().stands());

    private static final Comparator<Entry> ORDER =
            Comparator.comparing(Entry::version, TIME_ORDER).thenComparing(Entry::identity);

    private final Entry[] entries;

    /** For each entry, what later writes have left of it; null if nothing. */
    private final @Nullable Entry[] effective;

    /** The times at which a version begins or expires, in order. */
    private final long[] changes;

    private final long lastReceipt;
    private final long bytes;

    /** Null for an ID that has never been linked. */
    private final @Nullable Linking linking;

    /**
     * @param since the time from which the links are those that this history was made by
     * @param tooMany the person has more IDs than the limit
     */
    private record Linking(Person person, long since, boolean tooMany) {}

    private Timeline(Entry[] entries, @Nullable Entry[] effective, long[] changes, long lastReceipt, long bytes) {
        this(entries, effective, changes, lastReceipt, bytes, null);
    }

    private Timeline(
            Entry[] entries,
            @Nullable Entry[] effective,
            long[] changes,
            long lastReceipt,
            long bytes,
            @Nullable Linking linking) {
        this.linking = linking;
        this.entries = entries;
        this.effective = effective;
        this.changes = changes;
        this.lastReceipt = lastReceipt;
        this.bytes = bytes;
    }

    private static Timeline ofSorted(Entry... entries) {
        @Nullable Entry[] effective = new Entry[entries.length];
        LongStream.Builder times = LongStream.builder();
        long lastReceipt = 0;
        long bytes = 0;
        for (int i = 0; i < entries.length; i++) {
            Version version = entries[i].version;
            effective[i] = afterVoiding(entries, i);
            times.add(version.timestamp());
            if (version.expires() != null) {
                times.add(version.expires());
            }
            lastReceipt = Math.max(lastReceipt, version.receipt().at());
            bytes += version.size();
        }
        return new Timeline(
                entries, effective, times.build().sorted().distinct().toArray(), lastReceipt, bytes);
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
                : ofSorted(distinct.values().stream().sorted(ORDER).toArray(Entry[]::new));
    }

    /** The same versions as a person's history by the links that hold from some time on. */
    Timeline of(Person person, long since, boolean tooMany) {
        return since == Long.MIN_VALUE && !tooMany && person.reached().size() == 1
                ? this
                : new Timeline(entries, effective, changes, lastReceipt, bytes, new Linking(person, since, tooMany));
    }

    public boolean isLinked() {
        return linking != null;
    }

    /** Before this time the ID had other links, and so another history. */
    public long since() {
        return linking == null ? Long.MIN_VALUE : linking.since;
    }

    /** The history by the links of a time. */
    public Timeline asOf(long time) {
        return linking == null || time >= linking.since ? this : linking.person.during(time);
    }

    /** The last moment at which the links are still those of a time. */
    public long linksHoldUntil(long time) {
        return linking == null ? Long.MAX_VALUE : linking.person.nextChange(time) - 1;
    }

    public boolean hasTooManyIds() {
        return linking != null && linking.tooMany;
    }

    /** With one more version, unless it has that one. It copies three arrays, and otherwise costs no more for a long history. */
    public Timeline with(Version version) {
        return with(new Entry(version.identity(), version));
    }

    /** The same for a version whose identity is at hand. */
    public Timeline with(Entry added) {
        Version version = added.version;
        int place = -Arrays.binarySearch(entries, added, ORDER) - 1;
        if (place < 0) {
            return this;
        } else if (linking != null) {
            return linking.person
                    .changed(all -> Stream.concat(all, Stream.of(version)))
                    .timeline();
        }
        Entry[] more = ArrayUtils.insert(place, entries, added);
        @Nullable Entry[] left = ArrayUtils.insert(place, effective, added);
        left[place] = afterVoiding(more, place);
        for (int i = place + 1; i < more.length; i++) {
            left[i] = voids(version, more[i].version) ? afterVoiding(more[i].version, left[i], version) : left[i];
        }
        long[] times = withTime(changes, version.timestamp());
        return new Timeline(
                more,
                left,
                version.expires() == null ? times : withTime(times, version.expires()),
                Math.max(lastReceipt, version.receipt().at()),
                bytes + version.size());
    }

    private static long[] withTime(long[] times, long time) {
        int found = Arrays.binarySearch(times, time);
        return found >= 0 ? times : ArrayUtils.insert(-found - 1, times, time);
    }

    /** As it would be if a version had never come. */
    public Timeline without(String identity) {
        return linking != null
                ? linking.person
                        .changed(
                                all -> all.filter(version -> !version.identity().equals(identity)))
                        .timeline()
                : ofSorted(Arrays.stream(entries)
                        .filter(entry -> !entry.identity.equals(identity))
                        .toArray(Entry[]::new));
    }

    public boolean has(Version version) {
        return Arrays.binarySearch(entries, new Entry(version.identity(), version), ORDER) >= 0;
    }

    /**
     * Whether a version only repeats a row without a time that it already has, so that storing it would change no verdict.
     * A table that is imported every night thus adds to no history.
     */
    public boolean isRepeatedBy(Version row) {
        Origin origin = row.origin();
        for (int i = entries.length - 1; origin.ageUnknown() && i >= 0; i--) {
            Version other = entries[i].version;
            if (other.timestamp() <= row.timestamp() && other.origin().ageUnknown() && hasSameContent(other, row)) {
                return true;
            }
            boolean sameId = other.replaces() && row.replaces() && other.slot().equals(row.slot());
            if (sameId || (!row.grants() && row.links() == null && other.grants() && !other.isGrantOfUnknownAge())) {
                return false;
            }
        }
        return false;
    }

    private static boolean hasSameContent(Version earlier, Version row) {
        return Objects.equals(earlier.origin().key(), row.origin().key())
                && !earlier.origin().isOtherTableThan(row.origin())
                && row.timed(earlier.timestamp(), row.expires(), row.receipt())
                        .withOrigin(earlier.origin())
                        .identity()
                        .equals(earlier.identity());
    }

    /** Whether an entry comes before a version. */
    static boolean precedes(Entry entry, Version version) {
        int order = TIME_ORDER.compare(entry.version, version);
        return order < 0 || (order == 0 && entry.identity.compareTo(version.identity()) < 0);
    }

    /** A hash that changes with each version, and whenever one begins or expires. */
    public String tag(long now) {
        return new ContentHash("timeline")
                .addSet(entries(), Entry::identity)
                .add(period(now(now)))
                .finish();
    }

    public boolean hasSameVersions(Timeline other) {
        return Arrays.equals(entries, other.entries, Comparator.comparing(Entry::identity));
    }

    /** Every version, oldest first. */
    public List<Entry> entries() {
        return Collections.unmodifiableList(Arrays.asList(entries));
    }

    /** The sum of {@link Version#size}. */
    public long bytes() {
        return bytes;
    }

    /** Whether a later write kept one of its versions from ever taking effect. */
    public boolean isVoided(Entry entry) {
        return effective(entry) == null;
    }

    /** What later writes have left of one of its versions; null if nothing. */
    @Nullable
    Entry effective(Entry entry) {
        return effective[Arrays.binarySearch(entries, entry, ORDER)];
    }

    /** When the latest write was received; 0 if there is none. */
    public long lastReceipt() {
        return lastReceipt;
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

    /** When a period begins, inclusive. The one after the last never does. */
    public long start(int period) {
        return period == 0 ? Long.MIN_VALUE : period > changes.length ? Long.MAX_VALUE : changes[period - 1];
    }

    /** What is in force at a time. */
    public Standing at(long time, Containment containment) {
        if (time < since()) {
            return asOf(time).at(time, containment);
        }
        Fold fold = new Fold();
        advance(fold, period(time), containment);
        return fold.standing();
    }

    /** Brings a fold of this timeline, or of one that is the same up to the fold's time, forward into a period. */
    public void advance(Fold fold, int period, Containment containment) {
        long start = start(period);
        for (int i = fold.applied(); i < entries.length && entries[i].version.timestamp() <= start; i++) {
            fold.apply(effective[i], containment);
        }
        fold.expireUpTo(start);
    }

    /** Whether a version was written without a time, which means "from now on", and takes the place of others. Any withdrawal does that to a yes which waited to be confirmed. */
    private static boolean voids(Version write, Version waiting) {
        return write.replaces()
                && !write.isGrantOfUnknownAge()
                && (write.receipt().timesVersion()
                        || (!write.grants() && waiting.isConfirmed() && !write.isRetirement()));
    }

    /** What is left of an entry after the writes that came between its receipt and its time; null if nothing. */
    private static @Nullable Entry afterVoiding(Entry[] entries, int index) {
        Version version = entries[index].version;
        Entry left = entries[index];
        for (int i = index - 1;
                version.timestamp() > version.receipt().at()
                        && left != null
                        && i >= 0
                        && entries[i].version.timestamp() >= version.receipt().at();
                i--) {
            left = voids(entries[i].version, version) ? afterVoiding(version, left, entries[i].version) : left;
        }
        return left;
    }

    /**
     * A write without a time voids the later-dated versions that were waiting to take effect. It voids an objection only if
     * it could have lifted that. A {@code withdraws} record replaces no version, so it neither voids nor is voided.
     */
    private static @Nullable Entry afterVoiding(Version version, @Nullable Entry left, Version write) {
        if (left == null
                || !version.withdraws().isEmpty()
                || version.measure() != null
                || version.links() != null
                || version.timestamp() <= write.timestamp()
                || version.receipt().at() > write.timestamp()) {
            return left;
        }
        boolean endsAll = write.endsEveryGrant();
        boolean sameId = write.slot().equals(version.slot());
        if (!sameId && !(endsAll && version.grants())) {
            return left;
        }
        return version.objections().isEmpty() || (sameId && write.liftsObjections())
                ? null
                : new Entry(left.identity, version.withPolicies(List.of()));
    }
}
