package licet.benchmarks.stc;

import licet.benchmarks.harness.NumberText;
import org.jspecify.annotations.Nullable;

/**
 * The size of a subtask.
 *
 * @param passRatio the share of events that is permitted, or null to leave it to chance
 * @param changeMillis the time between two changes of consent, or 0 for no changes
 * @param rate the events a second in the stream, or 0 for no stream
 * @param events the number of events that are loaded beforehand
 * @param listLength how many data categories each event lists, or 0 for up to three
 */
record SubtaskLoad(
        int users,
        int policies,
        @Nullable Double passRatio,
        long changeMillis,
        double rate,
        long events,
        int listLength) {
    SubtaskLoad(int users, int policies, @Nullable Double passRatio, long changeMillis, double rate, long events) {
        this(users, policies, passRatio, changeMillis, rate, events, 0);
    }

    static SubtaskLoad stream(int users, int policies, double rate) {
        return new SubtaskLoad(users, policies, null, 0, rate, 0);
    }

    static SubtaskLoad stored(int users, int policies, long events) {
        return new SubtaskLoad(users, policies, null, 0, 0, events);
    }

    String describe() {
        return NumberText.number(users) + " users, unions of " + policies
                + (events > 0 ? ", " + NumberText.number(events) + " events loaded" : "")
                + (rate > 0 ? ", " + NumberText.number(rate) + " events/s" : "")
                + (passRatio != null ? ", " + NumberText.number(100 * passRatio) + "% permitted" : "")
                + (changeMillis > 0 ? ", a change of consent every " + changeMillis + " ms" : "");
    }
}
