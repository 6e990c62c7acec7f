package licet.policy.ontology;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Model;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.impl.LinkedHashModel;
import org.eclipse.rdf4j.model.impl.SimpleValueFactory;
import org.eclipse.rdf4j.rio.RDFFormat;
import org.eclipse.rdf4j.rio.RDFParseException;
import org.eclipse.rdf4j.rio.RDFParser;
import org.eclipse.rdf4j.rio.Rio;
import org.eclipse.rdf4j.rio.helpers.AbstractRDFHandler;
import org.eclipse.rdf4j.rio.helpers.BasicParserSettings;
import org.eclipse.rdf4j.rio.helpers.XMLParserSettings;
import org.eclipse.rdf4j.rio.jsonld.JSONLDSettings;
import org.jspecify.annotations.Nullable;

/** The statements of an RDF document, from all of its graphs. */
final class Triples extends AbstractRDFHandler {
    /** What relative IRIs resolve against. It is the same for every document, so that no meaning depends on a path. */
    private static final String BASE = "http://licet.invalid/document";

    /** The JSON-LD processor would quote documents in the log. Held, since an unreferenced logger forgets its level. */
    private static final Logger JSON_LD_LOG = Logger.getLogger("no.hasmac");

    static {
        JSON_LD_LOG.setLevel(Level.OFF);
    }

    private final Model model = new LinkedHashModel();
    private final Map<String, String> prefixes = new TreeMap<>();
    private final UnaryOperator<String> rename;

    /** No syntax says more than a triple a character; a parser that yields more is stuck in a loop. */
    private long allowance;

    private @Nullable Refusal remoteContext;

    private Triples(UnaryOperator<String> rename, long allowance) {
        this.rename = rename;
        this.allowance = allowance;
    }

    /** Tries each format in turn. If all fail, the complaint is that of the one that read furthest. */
    static Triples parse(String text, UnaryOperator<String> rename, RDFFormat... formats) throws IOException {
        List<RDFParseException> failures = new ArrayList<>();
        for (RDFFormat format : formats) {
            Triples triples = new Triples(rename, text.length());
            try {
                triples.parser(format, text.length()).parse(new StringReader(text), BASE);
                return triples;
            } catch (RDFParseException e) {
                if (triples.remoteContext != null) {
                    throw triples.remoteContext;
                }
                failures.add(e);
            }
        }
        // A parser that meets the end of the text too soon names no line.
        RDFParseException furthest = Collections.max(
                failures, Comparator.comparingLong(e -> e.getLineNumber() < 0 ? Long.MAX_VALUE : e.getLineNumber()));
        throw furthest.getCause() != null && formats[0].equals(RDFFormat.JSONLD)
                ? new RDFParseException(furthest.getCause())
                : furthest;
    }

    static Triples parseBinary(byte[] document, UnaryOperator<String> rename) throws IOException {
        BinaryGuard.check(document);
        Triples triples = new Triples(rename, document.length);
        triples.parser(RDFFormat.BINARY, document.length).parse(new ByteArrayInputStream(document), BASE);
        return triples;
    }

    Model model() {
        return model;
    }

    Map<String, String> prefixes() {
        return prefixes;
    }

    @Override
    public void handleNamespace(String prefix, String namespace) {
        prefixes.put(prefix, renamed(namespace));
    }

    @Override
    public void handleStatement(Statement statement) {
        if (--allowance < 0) {
            throw new Refusal("a list is malformed");
        }
        model.add(
                (Resource) renamed(statement.getSubject()),
                (IRI) renamed(statement.getPredicate()),
                renamed(statement.getObject()));
    }

    private Value renamed(Value value) {
        return value.isIRI() ? SimpleValueFactory.getInstance().createIRI(renamed(value.stringValue())) : value;
    }

    private String renamed(String iri) {
        if (iri.length() > Nesting.IRI_LENGTH) {
            throw Nesting.iriTooLong("");
        }
        return rename.apply(iri);
    }

    private RDFParser parser(RDFFormat format, int length) {
        RDFParser parser = Rio.createParser(format).setRDFHandler(this);
        parser.set(BasicParserSettings.PROCESS_ENCODED_RDF_STAR, false);
        parser.set(BasicParserSettings.NAMESPACES, Set.of());
        if (format.equals(RDFFormat.JSONLD)) {
            // Left to itself, a JSON-LD processor drops what it cannot expand.
            parser.set(JSONLDSettings.EXCEPTION_ON_WARNING, true);
            parser.set(JSONLDSettings.DOCUMENT_LOADER, (url, options) -> {
                remoteContext = new Refusal(
                        "the JSON-LD context " + Refusal.quote(url.toString())
                                + " lies outside the document, and Licet opens no URL or file that input names; write it inline");
                throw new RDFParseException(remoteContext);
            });
        } else if (format.equals(RDFFormat.RDFXML) || format.equals(RDFFormat.TRIX)) {
            parser.set(XMLParserSettings.CUSTOM_XML_READER, XmlGuard.reader(length));
        }
        return parser;
    }
}
