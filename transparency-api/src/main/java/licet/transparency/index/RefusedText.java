package licet.transparency.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.formats.envelope.OtlpLogs;
import licet.formats.input.EncodedText;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Refusal;
import licet.runtime.kafka.SubjectKey;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whom a refused record is about. It may be broken in any way, so this is a search of its text. A {@link
 * RefusedPart part} that names its subject is about that person alone. In any other part, every word may be an ID.
 *
 * @param key the Kafka record's key, which may be anything on {@code application-logs} and is a subject elsewhere
 */
public record RefusedText(String key, String value, boolean keyedBySubject) {
    private static final int MAX_SEARCHED_BYTES = 16 << 20;
    private static final int MAX_NOTED_SUBJECTS = 10_000;

    private static final Pattern CELL = Pattern.compile("[^\"<>,;|\\p{Cntrl}]++");
    private static final Pattern WORD = Pattern.compile("[^\"'<>,;|/:#=(){}\\[\\]\\s]++");

    private static final Pattern LINKS = Pattern.compile("\"(?:un)?links\"\\s*+:\\s*+\\[?+([^\\]}\\n]*+)");

    /** A byte order mark, also one of UTF-16 that was read as UTF-8. */
    private static final Pattern MARK = Pattern.compile("^[\\uFFFD\\uFEFF]++");

    /** The first four bytes of UTF-16, in hexadecimal: a byte order mark, or two Latin letters. */
    private static final Pattern LITTLE_ENDIAN = Pattern.compile("fffe.*|((?!00)..00){2}");

    private static final Pattern BIG_ENDIAN = Pattern.compile("feff.*|(00(?!00)..){2}");

    /** UTF-16 that was read as UTF-8, as in older documents, has a NUL beside each letter. In binary data, NULs part the words. */
    public RefusedText {
        key = narrowed(key);
        value = narrowed(value);
    }

    private static String narrowed(String text) {
        String bare = MARK.matcher(text).replaceFirst("");
        boolean wide = 5 * bare.chars().filter(c -> c == 0).count() >= 2L * bare.length();
        return wide ? bare.replace("\0", "") : bare;
    }

    /**
     * The start of a key or value, unpacked and as text. Input never counts as UTF-16 unless it says so, but the record that was
     * refused for that reason still names its subject, and must be found when they are erased.
     */
    static String decode(byte[] packed, int limit, Charset usual) {
        byte[] bytes = EncodedText.unpacked(packed, limit);
        String head = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
        Charset charset = LITTLE_ENDIAN.matcher(head).matches()
                ? StandardCharsets.UTF_16LE
                : BIG_ENDIAN.matcher(head).matches() ? StandardCharsets.UTF_16BE : usual;
        return new String(bytes, charset);
    }

    /**
     * The subjects that a whole value names in OTLP or in a {@code userID}. Its document keeps only the start, and only as text, so they are noted when it is stored.
     * Of very many, those are noted that come first, whose data the document has.
     */
    static Stream<String> subjectsOf(byte[] value, Charset usual) {
        byte[] plain = EncodedText.unpacked(value, MAX_SEARCHED_BYTES);
        Set<String> ids = new LinkedHashSet<>();
        Stream.concat(
                        OtlpLogs.subjects(plain).stream()
                                .filter(JsonNode::isValueNode)
                                .map(JsonNode::asText),
                        RefusedPart.userIdFields(decode(plain, MAX_SEARCHED_BYTES, usual)))
                .distinct()
                .limit(MAX_NOTED_SUBJECTS)
                .forEach(written -> add(written, ids));
        return ids.stream();
    }

    /** The subjects that it names as such: in a {@code userID}, in an IRI under the prefix, or else by its key. */
    Set<String> subjects(String subjectPrefix) {
        Set<String> subjects = userIds();
        subjects.addAll(iris(subjectPrefix));
        if (subjects.isEmpty()
                || (keyedBySubject && !unattributed(subjectPrefix).isEmpty())) {
            add(keysSubject(), subjects);
        }
        return subjects;
    }

    /** Every cell and word that could be an ID, in the parts that name no subject. */
    Set<String> mentions(String subjectPrefix) {
        Set<String> mentions = new LinkedHashSet<>();
        List<RefusedPart> parts = unattributed(subjectPrefix);
        if (!parts.isEmpty() || value.isBlank()) {
            add(keysSubject(), mentions);
            if (keysSubject().contains("{")) {
                // The key is a structure in which no field was known to be the subject.
                WORD.matcher(key).results().forEach(found -> add(found.group(), mentions));
            }
        }
        for (RefusedPart part : parts) {
            EncodedText.readings(part.text())
                    .flatMap(text -> Stream.of(CELL, WORD)
                            .flatMap(piece -> piece.matcher(text).results()))
                    .forEach(found -> add(found.group(), mentions));
        }
        EncodedText.binaryStrings(value).forEach(string -> add(string, mentions));
        return mentions;
    }

    /** The IDs that it may have been meant to link or to unlink. */
    Stream<String> linked() {
        return LINKS.matcher(value)
                .results()
                .flatMap(list -> CELL.matcher(list.group(1)).results())
                .map(cell -> cell.group().strip())
                .filter(id -> !id.isEmpty());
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

    /** RDF has no parts to tell apart. It names all of its subjects by their IRIs, unless it abbreviates those. */
    private List<RefusedPart> unattributed(String subjectPrefix) {
        boolean abbreviates = value.contains(subjectPrefix + ">") || value.contains(subjectPrefix + "\"");
        if (!abbreviates && !iris(subjectPrefix).isEmpty() && userIds().isEmpty()) {
            return List.of();
        }
        return RefusedPart.of(value).stream()
                .filter(part -> ids(part).isEmpty() && WORD.matcher(part.text()).find())
                .toList();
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
        RefusedPart.of(value).forEach(part -> ids.addAll(ids(part)));
        return ids;
    }

    private static Set<String> ids(RefusedPart part) {
        Set<String> ids = new LinkedHashSet<>();
        part.userIds().forEach(written -> add(written, ids));
        return ids;
    }

    private Set<String> iris(String subjectPrefix) {
        Set<String> ids = new LinkedHashSet<>();
        Pattern.compile(Pattern.quote(subjectPrefix) + "([^\\s<>\"]++)")
                .matcher(value)
                .results()
                .forEach(iri -> add(decoded(iri.group(1)), ids));
        return ids;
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
