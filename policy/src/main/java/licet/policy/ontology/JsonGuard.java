package licet.policy.ontology;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.rio.RDFFormat;

/** A first pass over JSON. It bounds the work of expanding JSON-LD, which happens before any triple can be counted. */
final class JsonGuard {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    /** JSON-LD takes up to four brackets for each level of an expression. */
    private static final int MAX_DEPTH = 4 * Limits.DEPTH;

    /** How many times its own size a document may grow to, if every name were to take in all of its contexts. */
    private static final long MAX_GROWTH = 200;

    private JsonGuard() {}

    /** Returns JSON-LD if the text has any of its keywords, and otherwise RDF/JSON. */
    static RDFFormat check(String text) throws IOException {
        boolean keywords = false;
        long names = 0;
        long contextLength = 0;
        int contextDepth = Integer.MAX_VALUE;
        try (JsonParser json = JSON.createParser(text)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                int depth = json.getParsingContext().getNestingDepth();
                boolean key = token == JsonToken.FIELD_NAME;
                if (depth > MAX_DEPTH) {
                    throw Nesting.tooDeep(place(json));
                }
                if (depth < contextDepth || (key && depth == contextDepth)) {
                    contextDepth = Integer.MAX_VALUE;
                }
                if (key && json.getText().equals("@context")) {
                    if (depth > contextDepth) {
                        throw new Refusal(place(json), "a context within a context is not supported");
                    }
                    contextDepth = depth;
                }
                keywords |= key && json.getText().startsWith("@");
                if (key || token == JsonToken.VALUE_STRING) {
                    names++;
                    contextLength += depth >= contextDepth ? json.getTextLength() : 0;
                }
            }
        } catch (JsonProcessingException e) {
            throw new Refusal(
                    e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr(),
                    Syntax.JSON
                            .malformed(new IOException(e.getOriginalMessage()))
                            .reason());
        }
        if (names * contextLength > MAX_GROWTH * Math.max(text.length(), Limits.RECORD_BYTES)) {
            throw new Refusal(
                    "the JSON-LD contexts are too large for a document of this size; write it in expanded form");
        }
        return keywords ? RDFFormat.JSONLD : RDFFormat.RDFJSON;
    }

    private static String place(JsonParser json) {
        return "line " + json.currentLocation().getLineNr();
    }
}
