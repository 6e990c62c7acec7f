package licet.transparency.erasure;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import licet.policy.Engine;
import licet.policy.model.Version;
import licet.policy.timeline.Standing;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.consentlog.KeptObjection;
import licet.runtime.kafka.Offsets;
import org.jspecify.annotations.Nullable;

/** What the consent log holds of one subject at one moment, and what an erasure of it comes to. */
final class SubjectRecords {
    private final String subject;
    private final String pseudonym;
    private final Offsets end;
    private final Engine engine;
    private final List<Version> stored;
    private final CompiledTimeline timeline;
    private final Change.@Nullable ErasureRequest request;

    /** The clock when the log was read or, if that is behind, just after the subject's last erasure. */
    private final long now;

    /** {@code clock} must be taken before the records are read, so that a write which they miss is dated after it. */
    SubjectRecords(
            String subject,
            String pseudonym,
            List<Change> records,
            Offsets end,
            long clock,
            Erasures erasures,
            Engine engine) {
        this.subject = subject;
        this.pseudonym = pseudonym;
        this.end = end;
        this.engine = engine;
        List<Change> standing =
                records.stream().filter(change -> !erasures.covers(change)).toList();
        stored = standing.stream()
                .filter(Change.NewVersion.class::isInstance)
                .map(change -> ((Change.NewVersion) change).version())
                .toList();
        request = standing.stream()
                .filter(Change.ErasureRequest.class::isInstance)
                .map(Change.ErasureRequest.class::cast)
                .reduce((a, b) -> a.at() >= b.at() ? a : b)
                .orElse(null);
        timeline = engine.judge().compile(Timeline.of(erasures.surviving(subject, stored)));
        now = Math.max(clock, erasures.timeOf(pseudonym) + 1);
    }

    String subject() {
        return subject;
    }

    CompiledTimeline timeline() {
        return timeline;
    }

    String pseudonym() {
        return pseudonym;
    }

    /** Just past the subject's last record on the log. */
    Offsets end() {
        return end;
    }

    long now() {
        return now;
    }

    /** A time that comes after every write so far, even one on a host whose clock is ahead. */
    long next() {
        return Math.max(now, timeline.timeline().lastReceipt() + 1);
    }

    boolean hasVersions() {
        return !stored.isEmpty();
    }

    /** The version that placed the legal hold, if one stands. */
    @Nullable
    Version hold() {
        Timeline.Entry hold = engine.judge().standing(timeline, next()).hold();
        return hold == null ? null : hold.version();
    }

    /** The erasure that has been deferred, if there is one. */
    Change.@Nullable ErasureRequest request() {
        return request;
    }

    /** The mark that erases all of these records, and the subject's other records up to at least the given time. */
    Change.Erasure mark(long atLeast) {
        long at = Math.max(Math.max(now, atLeast), request == null ? 0 : request.at());
        return new Change.Erasure(
                pseudonym,
                at,
                stored.stream()
                        .map(Version::earliest)
                        .filter(time -> time > at)
                        .distinct()
                        .toList(),
                objectionsFrom(at));
    }

    /** Those in force at a time, and those that are dated later and so are waiting to take effect. */
    private List<KeptObjection> objectionsFrom(long at) {
        List<Timeline.Entry> entries = timeline.timeline().entries();
        long present = timeline.timeline().now(at);
        Set<String> objecting = LongStream.concat(
                        LongStream.of(present),
                        entries.stream()
                                .mapToLong(entry -> entry.version().timestamp())
                                .filter(time -> time > present))
                .mapToObj(time -> engine.judge().standing(timeline, time))
                .flatMap(standing -> standing.objections().stream())
                .map(Standing.Objection::version)
                .collect(Collectors.toSet());
        return entries.stream()
                .filter(entry -> objecting.contains(entry.identity()))
                .map(entry -> KeptObjection.of(entry.version(), engine.vocabulary()))
                .distinct()
                .toList();
    }
}
