package licet.benchmarks.stc;

import org.jspecify.annotations.Nullable;

/**
 * The size of a subtask.
 *
 * @param passRatio null for a random one
 * @param changeMillis between two changes of consent; 0 for none
 * @param rate events a second that arrive; 0 for none
 * @param events those that are loaded beforehand
 */
record Load(int users, int policies, @Nullable Double passRatio, long changeMillis, double rate, long events) {
    static Load stream(int users, int policies, double rate) {
        return new Load(users, policies, null, 0, rate, 0);
    }

    static Load stored(int users, int policies, long events) {
        return new Load(users, policies, null, 0, 0, events);
    }

    String describe() {
        return Words.number(users) + " users, unions of " + policies
                + (events > 0 ? ", " + Words.number(events) + " events loaded" : "")
                + (rate > 0 ? ", " + Words.number(rate) + " events/s" : "")
                + (passRatio != null ? ", " + Words.number(100 * passRatio) + "% permitted" : "")
                + (changeMillis > 0 ? ", a change of consent every " + changeMillis + " ms" : "");
    }
}
