package licet.formats.rdf;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import licet.formats.input.BrokenInput;
import licet.formats.input.BufferLimit;
import licet.formats.input.InputText;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.model.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Parses JSON-LD piece by piece, since its algorithms need their whole input in memory. A piece is a member of the
 * outermost list or {@code @graph}; a document with neither is one piece.
 */
public final class JsonLdStatements implements RdfSyntax {
    static final int PIECE_CHARACTERS = 4 << 20;

    private static final ObjectReader TREES =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private record Piece(long line, JsonNode node) {}

    private long line = 1;

    @Override
    public void parse(InputText text, String base, Consumer<Statement> out) throws IOException {
        BufferLimit ration = new BufferLimit(
                text,
                PIECE_CHARACTERS,
                "a piece of JSON-LD is larger than the limit of " + PIECE_CHARACTERS
                        + " characters; put @context first, and each record on its own in @graph");
        JsonLdExpansion expansion = new JsonLdExpansion(base, out);
        try (JsonParser parser = Json.MAPPER.createParser(ration)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_ARRAY) {
                    object(parser, ration, expansion);
                    continue;
                }
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    object(parser, ration, expansion);
                }
            }
        } catch (JsonProcessingException | NumberFormatException e) {
            if (e instanceof JsonProcessingException json && json.getLocation() != null) {
                line = Math.max(line, json.getLocation().getLineNr());
            }
            throw new BrokenInput(Json.malformed(e).reason());
        }
    }

    @Override
    public long line() {
        return line;
    }

    private void object(JsonParser parser, BufferLimit ration, JsonLdExpansion expansion) throws IOException {
        long first = parser.currentTokenLocation().getLineNr();
        line = first;
        if (!parser.isExpectedStartObjectToken()) {
            throw new BrokenInput("not valid JSON-LD: expected an object");
        }
        ObjectNode own = Json.object();
        List<Piece> held = new ArrayList<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = parser.currentName();
            if (parser.nextToken() != JsonToken.START_ARRAY || !key.equals("@graph")) {
                if (own.replace(key, TREES.readTree(parser)) != null) {
                    throw new BrokenInput("not valid JSON: Duplicate field " + Refusal.quote(key));
                }
                continue;
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                held.add(new Piece(parser.currentTokenLocation().getLineNr(), TREES.readTree(parser)));
                if (own.has("@context")) {
                    expand(held, own.get("@context"), expansion);
                    ration.renew();
                }
            }
        }
        JsonNode context = own.remove("@context");
        held.add(new Piece(first, own));
        expand(held, context, expansion);
        ration.renew();
    }

    private void expand(List<Piece> pieces, @Nullable JsonNode context, JsonLdExpansion expansion) throws BrokenInput {
        for (Piece piece : pieces) {
            line = piece.line;
            expansion.expand(piece.node, context);
        }
        pieces.clear();
    }
}
