package licet.transparency.export;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Consumer;
import licet.policy.json.Json;
import org.apache.commons.lang3.function.Failable;

/** Writes a JSON object with lists of any length. Its generator is never closed, since that would complete the object even after a failure. */
public final class JsonDocument {
    private final JsonGenerator out;

    /** Starts it with the members of {@code head}. */
    public JsonDocument(OutputStream stream, ObjectNode head) throws IOException {
        out = Json.ownMapper()
                .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .createGenerator(stream);
        out.writeStartObject();
        for (Map.Entry<String, JsonNode> member : head.properties()) {
            out.writeFieldName(member.getKey());
            out.writeTree(member.getValue());
        }
    }

    public JsonDocument list(String field, Iterable<ObjectNode> items) throws IOException {
        return listFrom(field, items::forEach);
    }

    /** Writes a list of the items that a source hands over. */
    public JsonDocument listFrom(String field, Consumer<Consumer<ObjectNode>> source) throws IOException {
        out.writeArrayFieldStart(field);
        try {
            source.accept(Failable.asConsumer(out::writeTree));
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        out.writeEndArray();
        return this;
    }

    public void end() throws IOException {
        out.writeEndObject();
        out.flush();
    }
}
