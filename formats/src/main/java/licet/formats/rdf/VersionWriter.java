package licet.formats.rdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Statement;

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

    private final ExportDocument document;
    private final VersionGraph graph;
    private final Set<IRI> described = new HashSet<>();
    private long sinceDescribed;

    public VersionWriter(OutputStream out, Syntax syntax, String subjectPrefix) throws IOException {
        document = new ExportDocument(out, syntax);
        graph = new VersionGraph(subjectPrefix);
    }

    public void write(Version version) throws IOException {
        document.add(
                json -> json.writeRawValue(new String(VersionJson.write(version), UTF_8)),
                out -> describe(version, out));
    }

    /** Ends the document and flushes it. The stream stays open. */
    public void close() throws IOException {
        document.finish();
    }

    /** Shared policies are described again every so often, since a reader looks back only so far. */
    private void describe(Version version, Consumer<Statement> out) {
        if (sinceDescribed > GraphWindow.REACH / 4) {
            described.clear();
            sinceDescribed = 0;
        }
        graph.write(version, described::add, statement -> {
            sinceDescribed += GraphWindow.weight(statement);
            out.accept(statement);
        });
    }
}
