package licet.formats.rdf;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import licet.formats.input.BrokenInput;
import licet.formats.input.BufferLimit;
import licet.formats.input.InputText;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Literal;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Triple;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.rio.RDFParseException;
import org.eclipse.rdf4j.rio.helpers.BasicParserSettings;
import org.eclipse.rdf4j.rio.turtle.TurtleParser;
import org.jspecify.annotations.Nullable;

/** RDF4J's Turtle parser, with bounds on what it holds and on how deeply it recurses. */
public final class TurtleStatements extends TurtleParser implements RdfSyntax {
    /** A list within a class expression takes a level of its own. */
    private static final int MAX_DEPTH = 2 * Limits.DEPTH;

    private static final int MAX_PREFIX_CHARACTERS = Limits.RECORD_BYTES;

    private Consumer<Statement> out = statement -> {};
    private final Map<String, String> prefixes = new HashMap<>();
    private long prefixCharacters;
    private int depth;

    /** What the receiver of statements threw, which is no fault of the document. */
    private @Nullable RuntimeException passing;

    @Override
    public void parse(InputText text, String base, Consumer<Statement> receiver) throws IOException {
        // Escapes can double the length of a record's evidence.
        BufferLimit ration = new BufferLimit(
                text, 2 * Limits.RECORD_BYTES, "no statement ends within " + 2 * Limits.RECORD_BYTES + " characters");
        out = statement -> {
            ration.renew();
            receiver.accept(statement);
        };
        set(BasicParserSettings.PROCESS_ENCODED_RDF_STAR, false);
        try {
            parse(new BufferedReader(ration), base);
        } catch (RuntimeException e) {
            if (passing != null || e instanceof Refusal) {
                throw e;
            }
            // Besides RDFParseException, the parser lets others out on some malformed escapes and IRIs.
            String cause = String.valueOf(e.getMessage()).replaceFirst(" \\[line -?\\d+.*]$", "");
            throw new BrokenInput("not valid Turtle: " + Refusal.quote(cause));
        }
    }

    @Override
    public long line() {
        return Math.max(1, getLineNumber());
    }

    @Override
    protected void reportStatement(Resource node, IRI property, Value value) {
        if (value instanceof Literal literal && literal.getLabel().indexOf(InputText.UNDECODABLE) >= 0) {
            throw new Refusal(InputText.UNDECODABLE_REASON);
        }
        Statement statement = createStatement(node, property, value);
        try {
            out.accept(statement);
        } catch (RuntimeException e) {
            passing = e;
            throw e;
        }
    }

    @Override
    protected void setNamespace(String prefix, String namespace) {
        if (!namespace.equals(prefixes.put(prefix, namespace))) {
            prefixCharacters += prefix.length() + namespace.length();
        }
        if (prefixCharacters > MAX_PREFIX_CHARACTERS) {
            throw new Refusal("the prefixes take more than the limit of " + MAX_PREFIX_CHARACTERS + " characters");
        }
        super.setNamespace(prefix, namespace);
    }

    @Override
    protected Resource parseCollection() throws IOException {
        descend();
        Resource list = super.parseCollection();
        depth--;
        return list;
    }

    @Override
    protected Resource parseImplicitBlank() throws IOException {
        descend();
        Resource node = super.parseImplicitBlank();
        depth--;
        return node;
    }

    /** A datatype is parsed as a value, so {@code ""^^""^^…} recurses too. */
    @Override
    protected Literal parseQuotedLiteral() throws IOException {
        descend();
        Literal literal = super.parseQuotedLiteral();
        depth--;
        return literal;
    }

    /** The parser takes the full stop of {@code <a> <b> .} for a number without digits. */
    @Override
    protected Literal parseNumber() throws IOException {
        Literal number = super.parseNumber();
        if (number.getLabel().isBlank()) {
            throw new RDFParseException("a value is missing");
        }
        return number;
    }

    @Override
    protected Triple parseTripleValue() {
        throw new RDFParseException("RDF-star is not read");
    }

    @Override
    protected void parseAnnotation() {
        parseTripleValue();
    }

    private void descend() {
        if (++depth > MAX_DEPTH) {
            throw new Refusal("nested deeper than the limit of " + MAX_DEPTH + " levels");
        }
    }
}
