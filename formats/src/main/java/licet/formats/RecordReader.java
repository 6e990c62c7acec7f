package licet.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import licet.formats.csv.TableRecords;
import licet.formats.input.BrokenInput;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.Format;
import licet.formats.input.InputBytes;
import licet.formats.input.InputOptions;
import licet.formats.input.InputText;
import licet.formats.input.InputTooLarge;
import licet.formats.input.RecordSink;
import licet.formats.json.JsonLines;
import licet.formats.json.JsonRecords;
import licet.formats.rdf.JsonLdStatements;
import licet.formats.rdf.OwlRecord;
import licet.formats.rdf.RdfRecords;
import licet.formats.rdf.TurtleStatements;
import licet.policy.model.Limits;
import licet.policy.ontology.Syntax;

/** The one place where input is read. It opens nothing but the stream that it is given, and leaves that open. */
public final class RecordReader {
    private RecordReader() {}

    /**
     * Streams an input into a sink. Bad content is reported to the sink; only the stream's own failure is thrown.
     *
     * @throws Refusal if a parameter is malformed
     */
    public static void read(InputStream in, InputOptions options, RecordSink sink) throws IOException {
        read(in, options, sink, Long.MAX_VALUE);
    }

    /**
     * The same, with a cap.
     *
     * @throws InputTooLarge once more than {@code maxBytes} have been read or unpacked; the sink may have had records
     */
    public static void read(InputStream in, InputOptions options, RecordSink sink, long maxBytes) throws IOException {
        InputText text = null;
        JsonLines lines = null;
        try (PushbackInputStream bytes = new PushbackInputStream(new InputBytes(in, maxBytes), Syntax.MAGIC_BYTES)) {
            byte[] magic = bytes.readNBytes(Syntax.MAGIC_BYTES);
            bytes.unread(magic);
            if (Syntax.isBinary(magic)) {
                OwlRecord.read(bytes.readNBytes(Limits.RECORD_BYTES + 1), options, sink);
                return;
            }
            lines = new JsonLines(bytes);
            if (options.isPlainJson() && lines.offer(sink)) {
                return;
            }
            long line = Math.max(1, lines.taken());
            text = new InputText(lines.rest(), options.charset(), line);
            if (lines.taken() > 0) {
                new JsonRecords(text, options, sink, line).read();
            } else {
                read(text, options, sink, new ExpansionLimit(maxBytes));
            }
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof InputTooLarge tooLarge) {
                throw tooLarge;
            }
            throw e;
        } catch (BrokenInput e) {
            long taken = lines == null ? 0 : lines.taken();
            sink.refused(
                    text == null ? taken + 1 : text.line(),
                    e.reason() + (text == null && taken == 0 ? "" : "; the rest was not read"));
        }
    }

    private static void read(InputText text, InputOptions options, RecordSink sink, ExpansionLimit unfolding)
            throws IOException {
        Format format = Sniffer.format(text, options);
        sink.note("format: " + format.name().replace('_', '-'));
        if (format != Format.OWL) {
            OwlRecord.PARAMETERS.stream()
                    .filter(options.parameters()::containsKey)
                    .forEach(name -> sink.warning(1, "\"" + name + "\" was ignored: it is for OWL policy documents"));
        }
        switch (format) {
            case JSON -> new JsonRecords(text, options, sink, 1).read();
            case CSV -> TableRecords.read(text, options, sink, unfolding);
            case TURTLE -> new RdfRecords(options, sink, unfolding).read(text, new TurtleStatements());
            case JSON_LD -> new RdfRecords(options, sink, unfolding).read(text, new JsonLdStatements());
            case OWL -> OwlRecord.read(text, options, sink);
        }
    }
}
