package licet.formats.rdf;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Collection;
import java.util.function.Function;
import licet.formats.input.BrokenInput;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.InputOptions;
import licet.formats.input.InputText;
import licet.formats.input.RecordSink;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;

/** Reads the records of an RDF document, in any syntax. */
public final class RdfRecords implements GraphWindow.Listener {
    private final InputOptions options;
    private final RecordSink sink;
    private final ExpansionLimit unfolding;
    private final VersionGraph versions;
    private boolean reported;
    private long statements;

    public RdfRecords(InputOptions options, RecordSink sink, ExpansionLimit unfolding) {
        this.unfolding = unfolding;
        this.options = options;
        this.sink = sink;
        versions = new VersionGraph(options.subjectPrefix());
    }

    public void read(InputText text, RdfSyntax syntax) throws IOException {
        GraphWindow window = new GraphWindow(this);
        String prefix = options.subjectPrefix();
        try {
            syntax.parse(
                    text,
                    prefix.matches("https?://[\\w./-]+/") ? prefix : InputOptions.DEFAULT_SUBJECT_PREFIX,
                    statement -> {
                        statements += statement.getSubject().stringValue().equals(VersionWriter.DOCUMENT) ? 0 : 1;
                        count(statement);
                        window.add(syntax.line(), statement);
                    });
        } catch (BrokenInput | Refusal e) {
            // A parser's complaint about bytes that are no text would not name the cure.
            boolean undecodable = text.undecodableLine() > 0 && text.undecodableLine() <= syntax.line();
            sink.refused(
                    undecodable ? text.undecodableLine() : syntax.line(),
                    (undecodable ? InputText.UNDECODABLE_REASON : e.getMessage()) + window.abandon());
            return;
        }
        if (text.undecodableLine() > 0) {
            sink.refused(text.undecodableLine(), InputText.UNDECODABLE_REASON + window.abandon());
            return;
        }
        window.finish();
        if (!reported && statements > 0) {
            sink.refused(
                    1,
                    "nothing here is a splog:LogEntry, a svp:Consent or a licet:ApplicationPolicy; check the prefixes");
        }
    }

    @Override
    public void record(long line, Resource node, Function<Resource, Collection<Statement>> describe) {
        RecordGraph graph = new RecordGraph(versions, node, part -> {
            Collection<Statement> described = describe.apply(part);
            described.forEach(this::count);
            return described;
        });
        JsonNode record;
        try {
            record = switch (options.content()) {
                case EVENTS -> graph.event(warning -> sink.warning(line, warning));
                case CONSENTS -> graph.version(Version.Kind.CONSENT);
                case APPLICATIONS -> graph.version(Version.Kind.APPLICATION);
            };
        } catch (Refusal e) {
            lost(line, e.reason());
            return;
        }
        reported = true;
        sink.record(line, record);
    }

    @Override
    public void lost(long line, String reason) {
        reported = true;
        sink.refused(line, reason);
    }

    private void count(Statement statement) {
        unfolding.add(statement.getPredicate().stringValue().length()
                + (long) statement.getObject().stringValue().length());
    }
}
