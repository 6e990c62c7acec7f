package licet.runtime.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import licet.formats.input.EncodedText;
import licet.runtime.kafka.Cluster;

/**
 * Takes birth dates out of a refused record, which is kept. Each digit becomes an x, so that the record is refused if it is sent
 * again as it is. Without any date, a child's yes might be granted.
 */
final class BirthDates {
    static final String KEY = "birthDate";

    private static final String NAME = "(?i)(?:birth[_ .-]?date|date[_ .-]?of[_ .-]?birth)";

    /** The key at any depth of escaping, and its value: a string, a list or an object, or anything bare. */
    private static final Pattern MEMBER =
            Pattern.compile("(" + NAME + "\\\\*+[\"']\\s*+:\\s*+)(\\\\*+\"[^\"]*+|[\\[{][^\\]}]*+|[^,}\\s]*+)");

    /** A table's cell, or a string in JSON, that is long enough to be a date. */
    private static final Pattern CELL = Pattern.compile("[^,;|\\t\"\\r\\n]{6,}+");

    /** The first line, unless it is JSON's. */
    private static final Pattern HEADER = Pattern.compile("\\A\\s*+[^{\\[\\n]*+\\n");

    private static final Pattern BIRTH_COLUMN = Pattern.compile(NAME);

    /** A row that is refused may be out of step with its header, so every date in it that has no time of day may be the one. */
    private static final Pattern DAY =
            Pattern.compile("(?<![\\w.:/-])(?:\\d{1,4}[./-]\\d{1,2}[./-]\\d{1,4}|(?:19|20)\\d\\d[01]\\d[0-3]\\d)"
                    + "(?:(?=[ T]00:00)|(?![\\w./-]| \\d))");

    private BirthDates() {}

    /**
     * The value without them.
     *
     * @param dates those that could be read from it, as they are written
     * @param columns the mapping by which it was read, which may give the date any name
     */
    static byte[] removedFrom(byte[] value, Set<String> dates, String columns) {
        byte[] bytes = EncodedText.unpacked(value, Cluster.MAX_MESSAGE_BYTES);

        // Without its NULs, a name or a date is the same bytes in UTF-16 as in any other encoding.
        String text = new String(bytes, ISO_8859_1).replace("\0", "");
        String edited = EncodedText.editInBase64(masked(text, dates, columns), inner -> masked(inner, dates, columns));
        if (edited.equals(text)) {
            return value;
        }
        for (int at = 0, next = 0; next < edited.length(); at++) {
            bytes[at] = bytes[at] == 0 ? 0 : (byte) edited.charAt(next++);
        }
        return bytes;
    }

    private static String masked(String text, Set<String> dates, String columns) {
        String members = MEMBER.matcher(text)
                .replaceAll(member -> "$1" + Matcher.quoteReplacement(withoutDigits(member.group(2))));
        String cells = CELL.matcher(members)
                .replaceAll(cell -> dates.contains(cell.group().strip())
                        ? Matcher.quoteReplacement(withoutDigits(cell.group()))
                        : "$0");
        Matcher header = HEADER.matcher(text);
        return header.lookingAt()
                        && BIRTH_COLUMN.matcher(header.group() + columns).find()
                ? DAY.matcher(cells).replaceAll(day -> withoutDigits(day.group()))
                : cells;
    }

    private static String withoutDigits(String date) {
        return date.replaceAll("\\d", "x");
    }
}
