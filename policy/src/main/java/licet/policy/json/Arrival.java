package licet.policy.json;

import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The circumstances in which a record is read.
 *
 * @param at the time of receipt, in epoch milliseconds
 * @param by who sent it: the name in a token, a topic or a file
 * @param zone the zone of times without an offset; null to refuse them
 * @param owner the subject or application of a version that names none
 */
public record Arrival(
        long at, String by, @Nullable ZoneId zone, @Nullable String owner) {
    /** The time of an event that gives none in a check before use. No record can state it. */
    public static final long UNTIMED = Times.EARLIEST - 1;

    private static final long MAX_EVENT_AHEAD = Duration.ofDays(1).toMillis();

    public static Arrival of(long at, String by) {
        return new Arrival(at, by, null, null);
    }

    /** The same for a check before use, which stores nothing and so may ask about any time. */
    public Arrival forCheck() {
        return new Arrival(UNTIMED, by, zone, owner);
    }

    /** Whether an event is dated too long after its receipt to have happened. */
    static boolean isTooFarAhead(long eventTime, long receivedAt) {
        return receivedAt != UNTIMED && eventTime - MAX_EVENT_AHEAD > receivedAt;
    }

    /** The same for a later part of one input. A check before use stays without a time. */
    public Arrival advancedTo(long time) {
        return at == UNTIMED || time <= at ? this : new Arrival(time, by, zone, owner);
    }

    public Arrival withOwner(@Nullable String fallback) {
        return new Arrival(at, by, zone, fallback);
    }
}
