package licet.transparency.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Refusal;
import licet.runtime.kafka.SubjectKey;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whom a refused record is about. It may be broken in any way, so this is a search of its text.
 *
 * @param key the Kafka record's key, which may be anything on {@code application-logs} and is a subject elsewhere
 */
public record RefusedText(String key, String value, boolean keyedBySubject) {
    private static final Pattern USER_ID =
            Pattern.compile("(?i)\"user_?id\"\\s*+:\\s*+(\"(?:[^\"\\\\]++|\\\\.){0,256}+\"|-?\\d++)");
    private static final Pattern CELL = Pattern.compile("[^\"<>,;|\\p{Cntrl}]++");
    private static final Pattern WORD = Pattern.compile("[^\"'<>,;|/:#=(){}\\[\\]\\s]++");

    /** The subjects that it names as such: in a {@code userID}, in an IRI under the prefix, or by its key. */
    Set<String> subjects(String subjectPrefix) {
        Set<String> subjects = userIds();
        Pattern.compile(Pattern.quote(subjectPrefix) + "([^\\s<>\"]++)")
                .matcher(value)
                .results()
                .forEach(iri -> add(decoded(iri.group(1)), subjects));
        if (keyedBySubject || subjects.isEmpty()) {
            add(keysSubject(), subjects);
        }
        return subjects;
    }

    /** Every cell and word that could be an ID; none if the record is plainly one person's. */
    Set<String> mentions() {
        Set<String> mentions = new LinkedHashSet<>();
        if (owner() == null) {
            add(keysSubject(), mentions);
            if (keysSubject().contains("{")) {
                // The key is a structure in which no field was known to be the subject.
                WORD.matcher(key).results().forEach(found -> add(found.group(), mentions));
            }
            Stream.of(CELL, WORD)
                    .flatMap(piece -> piece.matcher(value).results())
                    .forEach(found -> add(found.group(), mentions));
        }
        return mentions;
    }

    /** The subject of a record that is one whole JSON object and names nobody else; otherwise null. */
    public @Nullable String owner() {
        Set<String> named = userIds();
        if (keyedBySubject) {
            add(keysSubject(), named);
        }
        try {
            JsonNode id = Json.parse(value).path("userID");
            return named.size() == 1 && id.isValueNode() && named.contains(Names.of("userID", id.asText()))
                    ? named.iterator().next()
                    : null;
        } catch (Refusal e) {
            return null;
        }
    }

    /** The ID within a key that Kafka Connect has wrapped, or else the key as it is. */
    private String keysSubject() {
        try {
            return SubjectKey.read(key.getBytes(UTF_8));
        } catch (Refusal e) {
            return key;
        }
    }

    private Set<String> userIds() {
        Set<String> ids = new LinkedHashSet<>();
        USER_ID.matcher(value).results().forEach(found -> add(unquoted(found.group(1)), ids));
        return ids;
    }

    private static String unquoted(String json) {
        try {
            return Json.parse(json).asText();
        } catch (Refusal e) {
            return json.replace("\"", "");
        }
    }

    private static String decoded(String segment) {
        return URLDecoder.decode(
                segment.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    private static void add(String written, Set<String> ids) {
        try {
            ids.add(Names.of("userID", written));
        } catch (Refusal e) {
            // Nobody can have this ID.
        }
    }
}
