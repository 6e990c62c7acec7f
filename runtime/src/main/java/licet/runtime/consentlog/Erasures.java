package licet.runtime.consentlog;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import licet.policy.model.Links;
import licet.policy.model.Version;
import licet.runtime.auth.Secret;
import org.jspecify.annotations.Nullable;

/**
 * Who has been erased, by pseudonym, and up to when. Every process knows all erasures from its start, so a record that
 * was in flight, or is replayed, cannot bring anyone back. Safe to share between threads.
 */
public final class Erasures {
    private final Secret secret;
    private final Duration period;
    private final Map<String, Change.Erasure> marks = new ConcurrentHashMap<>();

    /** The marks as they were written, of those few subjects who have more than one. */
    private final Map<String, CopyOnWriteArrayList<Change.Erasure>> several = new ConcurrentHashMap<>();

    /** No mark covers a later time, so newer records need no pseudonym to be computed. */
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

    /** Takes note of a mark. The order in which they come plays no part. */
    public void add(Change.Erasure erasure) {
        latest.accumulateAndGet(erasure.ahead().stream().reduce(erasure.at(), Math::max), Math::max);
        marks.merge(erasure.pseudonym(), erasure, (known, added) -> {
            if (!known.equals(added)) {
                several.computeIfAbsent(known.pseudonym(), first -> new CopyOnWriteArrayList<>(List.of(known)))
                        .addIfAbsent(added);
            }
            return known.merge(added);
        });
    }

    /** A subject's erasures, the latest first. Each is the mark that keeps the most objections. */
    public List<Change.Erasure> marksOf(String pseudonym) {
        List<Change.Erasure> all = several.get(pseudonym);
        NavigableMap<Long, Change.Erasure> byTime = new TreeMap<>();
        (all != null ? all.stream() : Stream.ofNullable(marks.get(pseudonym)))
                .forEach(mark -> byTime.merge(
                        mark.at(),
                        mark,
                        (first, other) ->
                                other.objections().size() > first.objections().size() ? other : first));
        return List.copyOf(byTime.descendingMap().values());
    }

    /** All of a subject's marks as one; null if there is none. */
    public Change.@Nullable Erasure markOf(String pseudonym) {
        return marks.get(pseudonym);
    }

    public boolean isEmpty() {
        return marks.isEmpty();
    }

    /** Whether a record of the subject, dated or received at that time, must be dropped. */
    public boolean covers(String subject, long time) {
        return time <= latest.get()
                && (coversPseudonym(secret.pseudonym(subject), time) || coversOtherSpelling(subject, time));
    }

    /** An address is erased in all of its spellings, by the mark of its folded one. Marks of earlier releases knew nothing of that. */
    private boolean coversOtherSpelling(String subject, long time) {
        String folded = Links.folded(subject);
        Change.Erasure mark = folded.equals(subject) ? null : marks.get(secret.pseudonym(folded));
        return mark != null && mark.circumstances().signed() && time <= mark.at();
    }

    public boolean coversPseudonym(String pseudonym, long time) {
        Change.Erasure mark = marks.get(pseudonym);
        return mark != null && time <= mark.at();
    }

    /** The time of a subject's latest erasure; 0 if there is none. */
    public long timeOf(String pseudonym) {
        Change.Erasure mark = marks.get(pseudonym);
        return mark == null ? 0 : mark.at();
    }

    /** A link goes with any of the IDs that it names. */
    public boolean covers(Version version) {
        return version.kind() == Version.Kind.CONSENT
                && version.earliest() <= latest.get()
                && (coversVersion(secret.pseudonym(version.owner()), version.earliest())
                        || coversOtherSpelling(version.owner(), version.earliest())
                        || version.linked().stream().anyMatch(id -> covers(id, version.earliest())));
    }

    /** Whether a record of the consent log must be dropped. */
    public boolean covers(Change change) {
        return change instanceof Change.NewVersion added
                ? covers(added.version())
                : change instanceof Change.ErasureRequest request && covers(request.subject(), request.at());
    }

    /** The same for a version of which only its {@link Version#earliest} time is at hand. */
    public boolean coversVersion(String pseudonym, long earliest) {
        Change.Erasure mark = marks.get(pseudonym);
        return mark != null && mark.coversVersion(earliest);
    }

    /** The versions that count for a subject: those stored ones that no erasure covers, and the objections that outlived one. */
    public List<Version> surviving(String subject, Collection<Version> stored) {
        Change.Erasure mark = marks.isEmpty() ? null : marks.get(secret.pseudonym(subject));
        return mark == null ? List.copyOf(stored) : mark.surviving(subject, stored);
    }

    /** The mark that covers a subject's ID, in this spelling or in all; null if none does. */
    public Change.@Nullable Erasure markFor(String subject) {
        Change.Erasure own = markOf(secret.pseudonym(subject));
        return own != null ? own : markOf(secret.pseudonym(Links.folded(subject)));
    }

    /** The erasures at or after a time. */
    public List<Change.Erasure> since(long time) {
        return marks.values().stream().filter(mark -> mark.at() >= time).toList();
    }

    /** How many times a person of whom something was held was erased, from one time up to another. */
    public long countBetween(long from, long to) {
        return since(from).stream()
                .flatMap(latest -> marksOf(latest.pseudonym()).stream())
                .filter(mark -> mark.at() >= from
                        && mark.at() < to
                        && !mark.circumstances().nothingHeld())
                // Of the marks of earlier releases, those with one time are taken for one person's.
                .map(mark -> mark.circumstances().occasion() != 0
                        ? mark.circumstances().occasion()
                        : -mark.at())
                .distinct()
                .count();
    }
}
