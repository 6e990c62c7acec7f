package licet.policy.verdict;

import licet.policy.timeline.Timeline;
import org.jspecify.annotations.Nullable;

/** A timeline whose periods are compiled when first needed. This is what caches hold. Safe to share between threads. */
public final class CompiledTimeline {
    /** Compiles what is in force at a time. */
    interface Compilation {
        Period of(Timeline timeline, long time, Inquiry inquiry);
    }

    private final Timeline timeline;
    private final Compilation compilation;

    /** A race only compiles a period twice. */
    private final @Nullable Period[] periods;

    CompiledTimeline(Timeline timeline, Compilation compilation) {
        this.timeline = timeline;
        this.compilation = compilation;
        periods = new Period[timeline.periods()];
    }

    public Timeline timeline() {
        return timeline;
    }

    /** The number of versions and policies, as a measure of its memory. */
    public int size() {
        return 1
                + timeline.entries().stream()
                        .mapToInt(entry -> 1 + entry.version().policies().size())
                        .sum();
    }

    Period at(long time, Inquiry inquiry) {
        int index = timeline.period(time);
        Period period = periods[index];
        if (period == null) {
            period = compilation.of(timeline, time, inquiry);
            // What rests on a question that went unanswered must not decide for later events.
            periods[index] = inquiry.isUndecided() ? null : period;
        }
        return period;
    }
}
