package licet.runtime.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Reads the subject from a Kafka record's key, which is the bare ID or one of the forms in which Kafka Connect wraps it. A
 * wrapper that was taken for the ID would withdraw for somebody who does not exist, and leave the real grant standing.
 */
public final class SubjectKey {
    private static final String FIELD = "the key";
    private static final String ADVICE = "; the key must be the subject's ID, as text or in a field userID";

    /** Schema Registry's serialisers start with a zero and the schema's number. */
    private static final int REGISTRY_BYTES = 5;

    private static final Pattern SUBJECT_FIELD = Pattern.compile("(?i)user_?id");

    /** How Connect's StringConverter writes a structure or a map. */
    private static final Pattern PRINTED = Pattern.compile("(?s)(?:Struct)?\\{([^\"=]++)=(.*)}");

    private static final Pattern FURTHER_FIELD = Pattern.compile("(?s),.*=");

    /** Any JSON string or object. A GUID in braces is neither. */
    private static final Pattern JSON = Pattern.compile("\"|\\{\\s*+[\"}]");

    /** How programs print a structure, a list, some bytes, a quoted string or nothing. */
    private static final Pattern WRAPPED =
            Pattern.compile("(?s)Struct\\{.*|\\{.*[:=].*|\\[.*]|\\[B@.*|java\\.nio\\..*|b?'.*'|null");

    /** Either a whole number that went through a floating-point type, or an ID that is spelled so. */
    private static final Pattern FLOATING = Pattern.compile("-?\\d++\\.(?:0++|\\d++[eE][+-]?\\d++)");

    private SubjectKey() {}

    /**
     * The subject that a key stands for.
     *
     * @throws Refusal if it does not name one beyond doubt
     */
    public static String read(byte @Nullable [] key) {
        if (key == null) {
            throw new Refusal(FIELD, "is missing");
        }
        if (key.length > REGISTRY_BYTES && key[0] == 0 && (key[REGISTRY_BYTES] == '{' || key[REGISTRY_BYTES] == '"')) {
            return json(text(key, REGISTRY_BYTES));
        }
        String text = Names.strip(text(key, 0));
        if (JSON.matcher(text).lookingAt()) {
            return json(text);
        }
        Matcher printed = PRINTED.matcher(text);
        if (!printed.matches()) {
            return bare(text);
        }
        if (!SUBJECT_FIELD.matcher(printed.group(1)).matches()
                || FURTHER_FIELD.matcher(printed.group(2)).find()) {
            // This form does not quote its values, so with several fields nothing tells where the ID ends.
            throw new Refusal(FIELD, "is a structure with another field than userID" + ADVICE);
        }
        return bare(printed.group(2));
    }

    private static String text(byte[] key, int from) {
        if (key.length > Limits.RECORD_BYTES) {
            throw new Refusal(FIELD, "is longer than the limit of " + Limits.RECORD_BYTES + " bytes");
        }
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(key, from, key.length - from))
                    .toString();
            if (text.indexOf(0) >= 0) {
                throw binary();
            }
            return text;
        } catch (CharacterCodingException e) {
            throw binary();
        }
    }

    private static Refusal binary() {
        return new Refusal(FIELD, "is not UTF-8 text, and may be Avro, Protobuf or a binary number" + ADVICE);
    }

    private static String bare(String text) {
        String id = Names.of(FIELD, text);
        if (WRAPPED.matcher(id).matches() || FLOATING.matcher(id).matches() || id.contains("\uFFFD")) {
            throw new Refusal(
                    FIELD,
                    Refusal.quote(id) + " may be an ID that a program has wrapped or converted"
                            + "; if it is the ID itself, write it as a JSON string");
        }
        return id;
    }

    private static String json(String text) {
        JsonNode key;
        try {
            key = Json.parse(text);
        } catch (Refusal e) {
            throw new Refusal(FIELD, e.reason());
        }
        if (key.size() == 2 && key.has("schema") && key.has("payload")) {
            key = key.path("payload");
        }
        if (key.isObject()) {
            List<JsonNode> ids = key.propertyStream()
                    .filter(field -> SUBJECT_FIELD.matcher(field.getKey()).matches())
                    .map(Map.Entry::getValue)
                    .toList();
            if (ids.size() != 1) {
                // A field such as "id" may be the row's, and not the subject's.
                throw new Refusal(FIELD, "is an object without exactly one field userID" + ADVICE);
            }
            key = ids.get(0);
        }
        if (key.isTextual()) {
            return Names.of(FIELD, key.textValue());
        }
        if (key.isNumber()) {
            BigDecimal number = key.decimalValue().stripTrailingZeros();
            if (number.scale() <= 0 && number.scale() > -Limits.NAME_LENGTH) {
                return Names.of(FIELD, number.toPlainString());
            }
        }
        throw new Refusal(FIELD, "holds neither a string nor a whole number" + ADVICE);
    }
}
