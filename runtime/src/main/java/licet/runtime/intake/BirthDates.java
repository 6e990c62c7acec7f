package licet.runtime.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import licet.formats.input.EncodedText;
import licet.policy.json.Json;
import licet.runtime.kafka.Cluster;

/**
 * Takes birth dates out of a refused record, which is kept. Each digit becomes an x, so that the record is refused if it is sent
 * again as it is. Without any date, a child's yes might be granted.
 */
final class BirthDates {
    static final String KEY = "birthDate";

    /** The key at any depth of escaping, and its value: a string, a list or an object, or anything bare. */
    private static final Pattern MEMBER =
            Pattern.compile("(?i)(birth[_ -]?date\\\\*+[\"']\\s*+:\\s*+)(\\\\*+\"[^\"]*+|[\\[{][^\\]}]*+|[^,}\\s]*+)");

    private static final Pattern HEADING = Pattern.compile("(?im)(?:^|[,;|\\t])\"?birth[_ -]?date\"?(?:$|[,;|\\t])");

    /** A row that is refused may be out of step with its header, so every date in it that has no time may be the one. */
    private static final Pattern DAY =
            Pattern.compile("(?<![\\w.:/-])\\d{1,4}[./-]\\d{1,2}[./-]\\d{1,4}(?![\\w./-]| \\d)");

    private BirthDates() {}

    /** {@code dated} are the records with a birth date that were read from the value. */
    static byte[] removedFrom(byte[] value, List<JsonNode> dated) {
        String text = new String(EncodedText.unpacked(value, Cluster.MAX_MESSAGE_BYTES), ISO_8859_1);
        String edited = EncodedText.editInBase64(masked(text), BirthDates::masked);
        for (String date : dated.stream()
                .map(record -> record.path(KEY).asText())
                .filter(DAY.asMatchPredicate())
                .distinct()
                .limit(1_000)
                .toList()) {
            edited = edited.replace(date, withoutDigits(date));
        }
        if (!edited.equals(text)) {
            return edited.getBytes(ISO_8859_1);
        }
        // The dates are in an encoding that cannot be edited in place, so the records are kept as they were read.
        return dated.isEmpty()
                ? value
                : dated.stream()
                        .map(record -> masked(new String(Json.bytes(record), ISO_8859_1)))
                        .collect(Collectors.joining("\n"))
                        .getBytes(ISO_8859_1);
    }

    private static String masked(String text) {
        String members = MEMBER.matcher(text)
                .replaceAll(member -> "$1" + Matcher.quoteReplacement(withoutDigits(member.group(2))));
        return HEADING.matcher(text).find()
                ? DAY.matcher(members).replaceAll(day -> withoutDigits(day.group()))
                : members;
    }

    private static String withoutDigits(String date) {
        return date.replaceAll("\\d", "x");
    }
}
