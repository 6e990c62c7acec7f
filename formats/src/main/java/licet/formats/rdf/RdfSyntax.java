package licet.formats.rdf;

import java.io.IOException;
import java.util.function.Consumer;
import licet.formats.input.InputText;
import org.eclipse.rdf4j.model.Statement;

/** A syntax of RDF, parsed as a stream. */
interface RdfSyntax {
    /**
     * Parses a document.
     *
     * @param base the IRI against which relative ones are resolved
     * @throws BrokenInput if it is malformed, or passes a limit
     */
    void parse(InputText text, String base, Consumer<Statement> out) throws IOException;

    /** The line of the latest statement, or of the error. */
    long line();
}
