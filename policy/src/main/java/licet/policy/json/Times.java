package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/** Reads times: epoch seconds, milliseconds or microseconds, told apart by size, and ISO 8601. */
public final class Times {
    /** In seconds this is the year 5138; in milliseconds, March 1973. */
    private static final long FIRST_MILLIS = 100_000_000_000L;

    private static final long FIRST_MICROS = FIRST_MILLIS * 1_000;
    private static final BigDecimal END_OF_MICROS = BigDecimal.valueOf(FIRST_MICROS * 1_000);
    private static final Pattern NUMBER = Pattern.compile("\\d{1,20}(\\.\\d{1,12})?");
    private static final Pattern DAY_AND_MONTH = Pattern.compile("\\d\\d?([/.-])\\d\\d?\\1\\d\\d");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    /** An offset can carry a time of the years 0 to 9999 into the day before or after, which is written in UTC. */
    private static final Pattern ISO = Pattern.compile(
            "(?i)(\\d{4}-\\d\\d-\\d\\d|\\+10000-01-01(?=.*Z$)|-0001-12-31(?=.*Z$))[T ](\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?) ?(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?(?:\\[[\\w/+-]+])?");

    /** No time that Licet reads lies outside these, in epoch milliseconds. */
    public static final long EARLIEST = -FIRST_MICROS;

    public static final long LATEST = 3 * FIRST_MICROS;

    private Times() {}

    /** Epoch milliseconds; null if absent or null. */
    static @Nullable Long optional(String field, @Nullable JsonNode node, @Nullable ZoneId zone) {
        if (node == null || node.isNull()) {
            return null;
        }
        if (node.isLong() && isMillis(node.longValue())) {
            return node.longValue();
        }
        if (node.isNumber()) {
            return epoch(field, node.decimalValue());
        }
        if (node.isTextual()) {
            return parse(field, node.textValue(), zone);
        }
        throw new Refusal(field, "expected a time, found " + Names.describe(node));
    }

    /**
     * Epoch milliseconds.
     *
     * @param zone the zone of a time without an offset; null to refuse one
     */
    public static long parse(String field, String written, @Nullable ZoneId zone) {
        String text = Names.of(field, written);
        if (NUMBER.matcher(text).matches()) {
            return epoch(field, new BigDecimal(text));
        }
        Matcher iso = ISO.matcher(DATE.matcher(text).matches() ? text + "T00:00" : text);
        if (DAY_AND_MONTH.matcher(text).lookingAt()) {
            throw new Refusal(
                    field,
                    Refusal.quote(text) + " does not show whether the day or the month comes first;"
                            + " write ISO 8601 or, for a table, give its pattern with --time-format or ?timeFormat=");
        }
        if (!iso.matches()) {
            throw new Refusal(
                    field,
                    Refusal.quote(text)
                            + " is not a time; write epoch milliseconds, or ISO 8601 such as 2024-03-12T09:30:00+01:00");
        }
        try {
            LocalDateTime local =
                    LocalDateTime.parse(iso.group(1) + "T" + iso.group(2).replace(',', '.'));
            ZoneId offset = iso.group(3) != null ? ZoneId.of(iso.group(3).toUpperCase(Locale.ROOT)) : zone;
            if (offset == null) {
                throw new Refusal(
                        field,
                        Refusal.quote(text)
                                + " has no time zone; add an offset, or name a zone with --time-zone or ?timeZone=");
            }
            if (offset.getRules().getValidOffsets(local).size() != 1) {
                throw new Refusal(
                        field,
                        Refusal.quote(text) + " falls in a change of the clocks in " + offset + "; add an offset");
            }
            return local.atZone(offset).toInstant().toEpochMilli();
        } catch (DateTimeException e) {
            throw new Refusal(field, Refusal.quote(text) + " is not a date and time that exists");
        }
    }

    /** Whether a number is read as milliseconds. */
    static boolean isMillis(long number) {
        return number >= FIRST_MILLIS && number < FIRST_MICROS;
    }

    /** Writes milliseconds as a number, except where that would be read back in another unit. */
    static void write(JsonBytes out, long millis) {
        if (isMillis(millis)) {
            out.number(millis);
        } else {
            out.text(Instant.ofEpochMilli(millis).toString());
        }
    }

    private static long epoch(String field, BigDecimal number) {
        if (number.signum() < 0 || Math.abs((long) number.scale()) > 30 || number.compareTo(END_OF_MICROS) >= 0) {
            throw new Refusal(field, number + " is not a time in epoch seconds, milliseconds or microseconds");
        }
        long whole = number.longValue();
        return whole < FIRST_MILLIS
                ? number.movePointRight(3).longValue()
                : whole < FIRST_MICROS ? whole : whole / 1_000;
    }
}
