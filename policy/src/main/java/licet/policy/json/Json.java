package licet.policy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;

/** The one strict way in which Licet reads and writes JSON. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Limits.DEPTH)
                            .build())
                    .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                    .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** For what Licet wrote itself, which may wrap a record that is as deep as the limit allows. */
    private static final ObjectMapper OWN = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** Writes one value. */
    @FunctionalInterface
    public interface Writing {
        void to(JsonGenerator out) throws IOException;
    }

    private Json() {}

    /**
     * Reads a user's record.
     *
     * @throws Refusal if the bytes are not one JSON value within the limits
     */
    public static JsonNode parse(byte[] bytes) {
        if (bytes.length > Limits.RECORD_BYTES) {
            throw tooLarge();
        }
        try {
            JsonNode node = MAPPER.readTree(bytes);
            if (node.isMissingNode()) {
                throw new Refusal("the record is blank");
            }
            return node;
        } catch (IOException | NumberFormatException e) {
            throw malformed(e);
        }
    }

    public static JsonNode parse(String text) {
        return parse(text.getBytes(UTF_8));
    }

    /** Reads what Licet wrote itself. */
    public static JsonNode parseOwn(byte[] bytes) {
        try {
            return OWN.readTree(bytes);
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    public static Refusal tooLarge() {
        return new Refusal("the record is larger than the limit of " + Limits.RECORD_BYTES + " bytes");
    }

    /** Puts a parser's complaint into the user's terms. */
    public static Refusal malformed(Exception e) {
        if (e instanceof StreamConstraintsException limit) {
            return new Refusal("past a limit: " + limit.getOriginalMessage().replaceAll(", from `.*`", ""));
        }
        String message = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
        String cause = String.valueOf(message)
                .replaceAll("(?s)^Trailing token.*", "more follows the end of the record")
                .replaceAll(
                        "(?s) for `ObjectNode`.*| \\((?:for|start marker) .*|: enable `.*| \\(not recognized as one.*",
                        "");
        return new Refusal("not valid JSON: " + cause.replaceAll("\\p{Cc}", " "));
    }

    public static byte[] write(Writing writing) {
        ByteArrayBuilder bytes = new ByteArrayBuilder(1200);
        try (JsonGenerator out = OWN.createGenerator(bytes)) {
            writing.to(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static byte[] bytes(JsonNode node) {
        return write(out -> out.writeTree(node));
    }

    public static JsonNode tree(Writing writing) {
        return parseOwn(write(writing));
    }

    /** The mapper behind {@link #parseOwn}, for a library that reads stored documents. */
    public static ObjectMapper ownMapper() {
        return OWN.copy();
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** The value without white space, and with every object's keys sorted. */
    static String canonical(JsonNode node) {
        return new String(bytes(sorted(node)), UTF_8);
    }

    private static JsonNode sorted(JsonNode node) {
        if (node.isObject()) {
            Map<String, JsonNode> fields = new TreeMap<>();
            node.properties().forEach(field -> fields.put(field.getKey(), sorted(field.getValue())));
            return object().setAll(fields);
        }
        return node.isArray()
                ? MAPPER.createArrayNode()
                        .addAll(node.valueStream().map(Json::sorted).toList())
                : node;
    }
}
