package licet.policy.json;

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
    public static Arrival of(long at, String by) {
        return new Arrival(at, by, null, null);
    }

    public Arrival withOwner(@Nullable String fallback) {
        return new Arrival(at, by, zone, fallback);
    }
}
