package licet.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import licet.formats.csv.TableRecords;
import licet.formats.envelope.CloudEventData;
import licet.formats.envelope.Envelopes;
import licet.formats.envelope.Groups;
import licet.formats.envelope.OtlpLogs;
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
import licet.policy.model.Refusal;
import licet.policy.ontology.Syntax;
import org.eclipse.rdf4j.model.vocabulary.OWL;

/** The one place where input is read. It opens nothing but the stream that it is given, and leaves that open. */
public final class RecordReader {
    private static final int BINARY_HEAD_BYTES = 256;
    private static final int REGISTRY_BYTES = 5;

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
    public static void read(InputStream in, InputOptions options, RecordSink target, long maxBytes) throws IOException {
        ExpansionLimit unfolding = new ExpansionLimit(maxBytes);
        RecordSink sink = options.content() == InputOptions.Content.EVENTS ? new Groups(target, unfolding) : target;
        if (options.parameters().containsKey(InputOptions.CLOUD_EVENT + "specversion")) {
            try {
                sink = new CloudEventData(
                        sink, options.content(), name -> options.parameters().get(InputOptions.CLOUD_EVENT + name));
            } catch (Refusal e) {
                target.refused(1, e.reason());
                return;
            }
        }
        InputText text = null;
        JsonLines lines = null;
        try (PushbackInputStream bytes = new PushbackInputStream(new InputBytes(in, maxBytes), BINARY_HEAD_BYTES)) {
            if (readBinary(bytes, options, sink, unfolding)) {
                return;
            }
            lines = new JsonLines(bytes);
            if (options.isPlainJson() && lines.offer(target)) {
                return;
            }
            long line = Math.max(1, lines.taken());
            text = new InputText(lines.rest(), options.charset(), line);
            if (lines.taken() > 0) {
                new JsonRecords(text, options, new Envelopes(sink, options, unfolding), line).read();
            } else {
                read(text, options, sink, unfolding);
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

    /** Reads an input that is not text, and returns whether it was one. It takes Schema Registry's prefix off one that is. */
    private static boolean readBinary(
            PushbackInputStream bytes, InputOptions options, RecordSink sink, ExpansionLimit unfolding)
            throws IOException {
        byte[] head = peek(bytes, Syntax.MAGIC_BYTES);
        boolean events = options.content() == InputOptions.Content.EVENTS;
        if (Syntax.isBinary(head)) {
            OwlRecord.read(bytes.readNBytes(Limits.RECORD_BYTES + 1), options, sink);
            return true;
        } else if (events
                && (options.format() == Format.OTLP
                        || (options.format() == null
                                && head.length > 0
                                && head[0] == '\n'
                                && options.charset() == null
                                && OtlpLogs.isProtobuf(peek(bytes, BINARY_HEAD_BYTES))))) {
            OtlpLogs.read(bytes, false, sink, unfolding);
            return true;
        }
        // A zero and a schema's number. UTF-32 starts with two zeros as well, but then has its byte order mark, or is
        // named.
        if (head.length > 2
                && head[0] == 0
                && head[1] == 0
                && head[2] != (byte) 0xfe
                && !String.valueOf(options.charset()).startsWith("UTF-32")) {
            bytes.readNBytes(REGISTRY_BYTES);
            byte[] first = peek(bytes, 1);
            if (first.length == 0 || (first[0] != '{' && first[0] != '[')) {
                throw new BrokenInput(
                        "the record has Schema Registry's prefix, but no JSON after it; Licet reads neither Avro nor Protobuf there, so use the JSON Schema serialiser");
            }
        }
        return false;
    }

    private static byte[] peek(PushbackInputStream bytes, int count) throws IOException {
        byte[] head = bytes.readNBytes(count);
        bytes.unread(head);
        return head;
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
            case JSON -> new JsonRecords(text, options, new Envelopes(sink, options, unfolding), 1).read();
            case OTLP -> throw new BrokenInput("OTLP carries events only");
            case CSV -> TableRecords.read(text, options, sink, unfolding);
            case TURTLE -> new RdfRecords(options, sink, unfolding).read(text, new TurtleStatements());
            case JSON_LD -> new RdfRecords(options, sink, unfolding).read(text, new JsonLdStatements());
            case OWL -> OwlRecord.read(text, options, sink);
        }
    }
}
