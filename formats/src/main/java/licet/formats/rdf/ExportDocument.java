package licet.formats.rdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import licet.formats.rdf.VersionWriter.Syntax;
import licet.policy.json.Json;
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

/** The text of an export. Until {@link #finish}, it ends in the middle of a statement or record. */
final class ExportDocument {
    private static final Statement HEADING = RdfSchema.VALUES.createStatement(
            RdfSchema.VALUES.createIRI(VersionWriter.DOCUMENT),
            RDF.TYPE,
            RdfSchema.VALUES.createIRI(RdfSchema.LICET, "Export"));

    private final OutputStream out;
    private final Syntax syntax;
    private final StringWriter text = new StringWriter();
    private final RDFWriter turtle = new TurtleWriter(text);
    private String separator = "";

    ExportDocument(OutputStream out, Syntax syntax) throws IOException {
        this.out = out;
        this.syntax = syntax;
        if (syntax == Syntax.TURTLE) {
            turtle.set(BasicWriterSettings.PRETTY_PRINT, false).startRDF();
            RdfSchema.PREFIXES.forEach(turtle::handleNamespace);
            turtle.handleStatement(HEADING);
        } else if (syntax == Syntax.JSON_LD) {
            text.write("{\"@context\":" + Json.MAPPER.valueToTree(RdfSchema.PREFIXES) + ",\n\"@graph\":[\n");
        }
        drain();
    }

    /** Adds a record in the one of its two forms that the syntax needs. */
    void add(Json.Writing json, Consumer<Consumer<Statement>> graph) throws IOException {
        if (syntax == Syntax.JSON_LINES) {
            String record = new String(Json.write(json), UTF_8);
            text.append(separator).append(record, 0, record.length() - 1);
            separator = "}\n";
        } else {
            Map<Resource, List<Statement>> nodes = new LinkedHashMap<>();
            graph.accept(statement -> nodes.computeIfAbsent(statement.getSubject(), key -> new ArrayList<>())
                    .add(statement));
            nodes.values().forEach(syntax == Syntax.TURTLE ? this::turtle : this::jsonLd);
        }
        drain();
    }

    /** Ends the document and flushes it. The stream stays open. */
    void finish() throws IOException {
        if (syntax == Syntax.TURTLE) {
            turtle.endRDF();
        } else {
            text.write(syntax == Syntax.JSON_LD ? "\n]}\n" : separator);
        }
        drain();
        out.flush();
    }

    private void turtle(List<Statement> node) {
        node.forEach(turtle::handleStatement);
    }

    private void jsonLd(List<Statement> statements) {
        ObjectNode node =
                Json.object().put("@id", statements.get(0).getSubject().stringValue());
        for (Statement statement : statements) {
            if (statement.getPredicate().equals(RDF.TYPE)) {
                node.put("@type", RdfSchema.shorten((IRI) statement.getObject()));
            } else {
                node.withArrayProperty(RdfSchema.shorten(statement.getPredicate()))
                        .add(jsonLd(statement.getObject()));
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
                : Json.object()
                        .put("@value", literal.getLabel())
                        .put("@type", RdfSchema.shorten(literal.getDatatype()));
    }

    private void drain() throws IOException {
        out.write(text.toString().getBytes(UTF_8));
        text.getBuffer().setLength(0);
    }
}
