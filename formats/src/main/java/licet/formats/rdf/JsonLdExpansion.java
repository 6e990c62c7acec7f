package licet.formats.rdf;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.StringReader;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import licet.formats.input.BrokenInput;
import licet.policy.model.Attribute;
import licet.policy.model.Refusal;
import no.hasmac.jsonld.JsonLd;
import no.hasmac.jsonld.JsonLdError;
import no.hasmac.jsonld.JsonLdErrorCode;
import no.hasmac.jsonld.JsonLdOptions;
import no.hasmac.jsonld.document.JsonDocument;
import no.hasmac.jsonld.lang.Keywords;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.ValueFactory;
import org.eclipse.rdf4j.model.impl.SimpleValueFactory;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.jspecify.annotations.Nullable;

/**
 * Turns pieces of one JSON-LD document into statements, without fetching anything.
 *
 * <p>The library expands them. Its conversion to RDF is not used: that drops malformed IRIs in silence, and renames
 * blank nodes, which pieces share. For the same reason a key that the context leaves undefined is kept, as an unknown
 * property.
 */
final class JsonLdExpansion {
    private static final ValueFactory VALUES = SimpleValueFactory.getInstance();
    private static final String UNDEFINED = "undefined:";

    /** The context is processed again for each piece. */
    private static final int CONTEXT_CHARACTERS = 1 << 15;

    private final String base;
    private final Consumer<Statement> out;
    private final JsonLdOptions options;
    private @Nullable URI wanted;
    private long blankNodes;

    JsonLdExpansion(String base, Consumer<Statement> out) {
        this.base = base;
        this.out = out;
        options = new JsonLdOptions((url, ignored) -> {
            wanted = url;
            throw new JsonLdError(JsonLdErrorCode.LOADING_REMOTE_CONTEXT_FAILED);
        });
        options.setExceptionOnWarning(true);
    }

    void expand(JsonNode piece, @Nullable JsonNode context) throws BrokenInput {
        if (!piece.isObject()) {
            throw new BrokenInput("not valid JSON-LD: expected an object");
        }
        requireKeywords(piece);
        String defined = context == null ? "{}" : context.toString();
        if (defined.length() > CONTEXT_CHARACTERS) {
            throw new BrokenInput("the @context is larger than the limit of " + CONTEXT_CHARACTERS + " characters");
        }
        String document = "{\"@context\":{\"@vocab\":\"" + UNDEFINED + "\"},\"@graph\":[{\"@context\":" + defined
                + ",\"@graph\":[" + piece + "]}]}";
        List<JsonValue> nodes;
        try {
            nodes = JsonLd.expand(JsonDocument.of(new StringReader(document)))
                    .options(options)
                    .get();
        } catch (JsonLdError | RuntimeException | StackOverflowError e) {
            // The library recurses along a chain of terms that define each other, however long.
            throw new BrokenInput(
                    wanted != null
                            ? "Licet fetches no @context, so put the content of " + Refusal.quote(wanted.toString())
                                    + " in the document"
                            : "not valid JSON-LD: " + Refusal.quote(String.valueOf(e.getMessage())));
        }
        nodes.forEach(this::value);
    }

    /** The standard has a misspelt keyword dropped, with all that is under it. */
    private static void requireKeywords(JsonNode node) throws BrokenInput {
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            if (member.getKey().startsWith("@") && !Keywords.contains(member.getKey())) {
                throw new BrokenInput("not valid JSON-LD: " + Refusal.quote(member.getKey()) + " is not a keyword");
            }
        }
        for (JsonNode part : node) {
            requireKeywords(part);
        }
    }

    private Value value(JsonValue expanded) {
        if (!(expanded instanceof JsonObject object)) {
            throw new Refusal("not valid JSON-LD: expected an object");
        }
        JsonValue literal = object.get("@value");
        if (literal != null) {
            return VALUES.createLiteral(text(literal));
        }
        JsonValue list = object.get("@list");
        return list != null ? list(members(list)) : node(object);
    }

    private Resource node(JsonObject object) {
        JsonValue id = object.get("@id");
        Resource node = id instanceof JsonString named ? resource(named.getString()) : blankNode();
        object.forEach((key, values) -> {
            switch (key) {
                case "@type" -> members(values).forEach(type -> add(node, RDF.TYPE, resource(text(type))));
                case "@graph", "@included" -> members(values).forEach(this::value);
                case "@reverse" ->
                    values.asJsonObject()
                            .forEach((property, subjects) -> members(subjects).forEach(subject -> {
                                if (value(subject) instanceof Resource resource) {
                                    add(resource, iri(property), node);
                                }
                            }));
                default -> {
                    if (!key.startsWith("@")) {
                        property(node, iri(key), members(values));
                    }
                }
            }
        });
        return node;
    }

    private void property(Resource node, IRI property, List<JsonValue> values) {
        if (values.isEmpty() && Attribute.ofProperty(property.stringValue()) != null) {
            // An empty list is to be refused as empty, and not read as an attribute that was left out.
            add(node, property, VALUES.createLiteral(""));
        }
        values.forEach(value -> add(node, property, value(value)));
    }

    private Resource list(List<JsonValue> members) {
        Resource rest = RDF.NIL;
        for (int i = members.size() - 1; i >= 0; i--) {
            Resource cell = blankNode();
            add(cell, RDF.FIRST, value(members.get(i)));
            add(cell, RDF.REST, rest);
            rest = cell;
        }
        return rest;
    }

    private void add(Resource node, IRI property, Value value) {
        out.accept(VALUES.createStatement(node, property, value));
    }

    private Resource resource(String id) {
        return id.startsWith("_:") ? VALUES.createBNode(id) : iri(id);
    }

    private IRI iri(String id) {
        return VALUES.createIRI(id.indexOf(':') > 0 ? id : base + id);
    }

    private Resource blankNode() {
        blankNodes++;
        return VALUES.createBNode("n" + blankNodes);
    }

    private static List<JsonValue> members(JsonValue value) {
        return value.getValueType() == JsonValue.ValueType.ARRAY ? value.asJsonArray() : List.of(value);
    }

    private static String text(JsonValue value) {
        return value instanceof JsonString string ? string.getString() : value.toString();
    }
}
