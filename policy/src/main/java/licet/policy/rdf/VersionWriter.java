package licet.policy.rdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Literal;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.XSD;
import org.eclipse.rdf4j.rio.RDFWriter;
import org.eclipse.rdf4j.rio.helpers.BasicWriterSettings;
import org.eclipse.rdf4j.rio.turtle.TurtleWriter;

/**
 * Streams versions as a document that Licet reads back to the same identities.
 *
 * <p>Until {@link #close}, what has been written ends in the middle of a statement or record, so a failed export cannot
 * pass for a whole one. That is why this is not {@code AutoCloseable}.
 */
public final class VersionWriter {
    /** The forms of an export. */
    public enum Syntax {
        TURTLE("text/turtle"),
        JSON_LD("application/ld+json"),
        JSON_LINES("application/x-ndjson");

        private final String mediaType;

        Syntax(String mediaType) {
            this.mediaType = mediaType;
        }

        public String mediaType() {
            return mediaType;
        }
    }

    /** The node that an export in Turtle starts with, so that even an empty one has a statement to leave open. */
    public static final String DOCUMENT = "urn:licet:export";

    private static final Statement HEADING = Schema.VALUES.createStatement(
            Schema.VALUES.createIRI(DOCUMENT), RDF.TYPE, Schema.VALUES.createIRI(Schema.LICET, "Export"));

    private final OutputStream out;
    private final Syntax syntax;
    private final VersionGraph graph;
    private final StringWriter text = new StringWriter();
    private final RDFWriter turtle = new TurtleWriter(text);
    private final Set<IRI> described = new HashSet<>();
    private long sinceDescribed;
    private String separator = "";

    public VersionWriter(OutputStream out, Syntax syntax, String subjectPrefix) throws IOException {
        this.out = out;
        this.syntax = syntax;
        graph = new VersionGraph(subjectPrefix);
        if (syntax == Syntax.TURTLE) {
            turtle.set(BasicWriterSettings.PRETTY_PRINT, false).startRDF();
            Schema.PREFIXES.forEach(turtle::handleNamespace);
            turtle.handleStatement(HEADING);
        } else if (syntax == Syntax.JSON_LD) {
            text.write("{\"@context\":" + Json.MAPPER.valueToTree(Schema.PREFIXES) + ",\n\"@graph\":[\n");
        }
        drain();
    }

    public void write(Version version) throws IOException {
        if (syntax == Syntax.JSON_LINES) {
            String record = new String(Json.write(json -> VersionJson.write(json, version)), UTF_8);
            text.append(separator).append(record, 0, record.length() - 1);
            separator = "}\n";
        } else {
            bySubject(version).forEach(syntax == Syntax.TURTLE ? this::turtle : this::jsonLd);
        }
        drain();
    }

    /** Ends the document and flushes it. The stream stays open. */
    public void close() throws IOException {
        if (syntax == Syntax.TURTLE) {
            turtle.endRDF();
        } else {
            text.write(syntax == Syntax.JSON_LD ? "\n]}\n" : separator);
        }
        drain();
        out.flush();
    }

    /** Shared policies are described again every so often, since a reader looks back only so far. */
    private Collection<List<Statement>> bySubject(Version version) {
        if (sinceDescribed > GraphWindow.REACH / 4) {
            described.clear();
            sinceDescribed = 0;
        }
        Map<Resource, List<Statement>> nodes = new LinkedHashMap<>();
        graph.write(version, described::add, statement -> {
            sinceDescribed += GraphWindow.weight(statement);
            nodes.computeIfAbsent(statement.getSubject(), key -> new ArrayList<>())
                    .add(statement);
        });
        return nodes.values();
    }

    private void turtle(List<Statement> node) {
        node.forEach(turtle::handleStatement);
    }

    private void jsonLd(List<Statement> statements) {
        ObjectNode node =
                Json.object().put("@id", statements.get(0).getSubject().stringValue());
        for (Statement statement : statements) {
            if (statement.getPredicate().equals(RDF.TYPE)) {
                node.put("@type", Schema.shorten((IRI) statement.getObject()));
            } else {
                node.withArrayProperty(Schema.shorten(statement.getPredicate())).add(jsonLd(statement.getObject()));
            }
        }
        text.append(separator).append(node.toString());
        separator = ",\n";
    }

    private static JsonNode jsonLd(Value value) {
        if (!(value instanceof Literal literal)) {
            return Json.object().put("@id", value.stringValue());
        }
        return literal.getDatatype().equals(XSD.STRING)
                ? TextNode.valueOf(literal.getLabel())
                : Json.object().put("@value", literal.getLabel()).put("@type", Schema.shorten(literal.getDatatype()));
    }

    private void drain() throws IOException {
        out.write(text.toString().getBytes(UTF_8));
        text.getBuffer().setLength(0);
    }
}
