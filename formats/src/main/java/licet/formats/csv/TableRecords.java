package licet.formats.csv;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import licet.formats.input.BrokenInput;
import licet.formats.input.BufferLimit;
import licet.formats.input.ColumnMapping;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.InputOptions;
import licet.formats.input.InputOptions.Content;
import licet.formats.input.InputText;
import licet.formats.input.RecordSink;
import licet.policy.json.EventJson;
import licet.policy.json.FilledIn;
import licet.policy.json.Json;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Reads CSV and TSV. */
public final class TableRecords {
    private static final Pattern WHOLE_TIME = Pattern.compile("\\d{13}|\\d{16}|\\d{19}|.+(?:Z|[+-]\\d\\d:?\\d\\d)");
    private static final Set<String> TERMS =
            Set.of("data", "processing", "purpose", "recipient", "storage", "duration");

    private final InputText text;
    private final RecordSink sink;
    private final Header header;
    private final Columns columns;
    private final Cells cells;
    private final @Nullable VersionRows versions;

    private TableRecords(
            InputText text,
            RecordSink sink,
            Header header,
            ColumnMapping mapping,
            Cells cells,
            ExpansionLimit unfolding) {
        this.text = text;
        this.sink = sink;
        this.header = header;
        this.cells = cells;
        columns = new Columns(header, mapping, sink);
        versions =
                mapping.content() == Content.EVENTS ? null : new VersionRows(mapping, columns, cells, sink, unfolding);
    }

    public static void read(InputText text, InputOptions options, RecordSink sink, ExpansionLimit unfolding)
            throws IOException {
        ColumnMapping mapping = new ColumnMapping(options);
        Cells cells = new Cells(mapping, options.parameters().get("timeFormat"));
        Header header = Header.find(text.head(), mapping);
        if (header == null) {
            refuseHeadless(text, options.content(), sink);
            return;
        }
        sink.note("header: line " + header.line() + ", parted by "
                + (header.delimiter() == '\t' ? "tabs" : "\"" + header.delimiter() + "\""));
        for (int i = 0; i < header.above().size(); i++) {
            String line = header.above().get(i);
            if (line.indexOf(InputText.UNDECODABLE) >= 0) {
                sink.refused(i + 1L, InputText.UNDECODABLE_REASON);
            } else if (!ColumnMapping.plain(line).isEmpty() && !line.startsWith("sep=")) {
                sink.warning(i + 1L, Refusal.quote(line) + " stands above the header, and was skipped");
            }
        }
        TableRecords table;
        try {
            table = new TableRecords(text, sink, header, mapping, cells, unfolding);
        } catch (Refusal e) {
            sink.refused(header.line(), e.reason());
            return;
        }
        table.rows();
    }

    private static void refuseHeadless(InputText text, Content content, RecordSink sink) throws IOException {
        Optional<String> first =
                text.head().lines().filter(line -> !line.isBlank()).findFirst();
        if (text.undecodableLine() > 0) {
            sink.refused(text.undecodableLine(), InputText.UNDECODABLE_REASON);
            return;
        }
        if (first.isPresent()) {
            sink.refused(
                    1,
                    "found no JSON, RDF or table header with \"" + content.ownerKey()
                            + "\" and another known column; the input starts "
                            + Refusal.quote(first.get()) + "; map a table's columns with --"
                            + (content == Content.EVENTS ? "event-column" : "column") + " or ?columns=");
            return;
        }
        for (int c = text.read(); c >= 0; c = text.read()) {
            if (!Character.isWhitespace(c)) {
                throw new BrokenInput("the input starts with too much white space to tell its format");
            }
        }
    }

    private void rows() throws IOException {
        text.skip(header.above().stream().mapToLong(above -> above.length() + 1).sum());
        BufferLimit ration = new BufferLimit(
                text, Limits.RECORD_BYTES, Json.tooLarge().reason() + ", or has a quote that is never closed");
        CSVParser parser = CSVParser.parse(ration, header.format());
        Iterator<CSVRecord> rows = parser.iterator();
        for (long line = header.line(); ; line = header.line() + parser.getCurrentLineNumber()) {
            try {
                if (!rows.hasNext()) {
                    break;
                }
            } catch (UncheckedIOException e) {
                stop(line, requireNonNull(e.getCause()));
                return;
            }
            ration.renew();
            row(line, rows.next());
        }
        if (versions != null) {
            versions.finish();
        }
    }

    private void stop(long line, IOException cause) throws IOException {
        if (!(cause instanceof BrokenInput || cause instanceof CSVException)) {
            throw cause;
        }
        if (versions != null) {
            versions.abandon();
        }
        String reason = cause instanceof BrokenInput broken
                ? broken.reason()
                : "a quoted cell is never closed, or has text after its closing quote";
        sink.refused(line, reason + "; the rest was not read");
    }

    private void row(long line, CSVRecord written) {
        List<String> values = written.stream().map(Cells::clean).toList();
        if (values.stream().allMatch(cell -> cell.isEmpty() || cell.equals("\u001a"))
                || values.equals(header.names())) {
            return;
        }
        ObjectNode event = Json.object();
        try {
            Map<String, String> row = columns.row(values);
            if (versions != null) {
                requireText(row, "userID");
                requireText(row, "consentID");
                long breaks = written.stream()
                        .flatMapToInt(String::chars)
                        .filter(c -> c == '\n')
                        .count();
                if (line + breaks == text.line()) {
                    requireWhole(line, values);
                }
                versions.add(line, row);
                return;
            }
            cells.copy(
                    row,
                    event,
                    "timestamp",
                    "eventID",
                    "userID",
                    "process",
                    "type",
                    "typeInferred",
                    FilledIn.KEY,
                    "identity");
            cells.attributes(row, event);
            checkIds(line, row, event);
            columns.dropUnknown(values, event);
        } catch (Refusal e) {
            sink.refused(line, e.reason());
            return;
        }
        sink.record(line, event);
    }

    /** A result that Licet exported shows by its identity that its IDs are as they were stored. */
    private void checkIds(long line, Map<String, String> row, ObjectNode event) {
        boolean eventId = Cells.isSavedAsNumber(row.getOrDefault("eventID", ""));
        if ((eventId || Cells.isSavedAsNumber(row.getOrDefault("userID", ""))) && !EventJson.isUnchangedResult(event)) {
            requireText(row, "userID");
            sink.warning(line, "eventID: a spreadsheet seems to have saved it as a number; it is read as it stands");
        }
    }

    /** A withdrawal under an altered ID would miss its grant, and rounding can make one ID of several. */
    private static void requireText(Map<String, String> row, String field) {
        String id = row.getOrDefault(field, "");
        if (Cells.isSavedAsNumber(id)) {
            throw new Refusal(
                    field,
                    Refusal.quote(id)
                            + " seems to have been saved as a number by a spreadsheet; format the column as text"
                            + " and export it again or, if that is the ID, send the record as JSON");
        }
    }

    /** A last row without a line break may have lost the end of its last cell: an expiry, say, or half of an ID. */
    private void requireWhole(long line, List<String> values) {
        String field = columns.field(values.size() - 1);
        String cell = values.get(values.size() - 1);
        if (field == null || field.equals("evidence") || field.equals("explanation")) {
            return;
        }
        boolean time = field.equals("timestamp") || field.equals("expires");
        if (field.equals(ColumnMapping.STATUS)
                || field.equals("legalBasis")
                || (field.equals("condition") && !cell.isEmpty())
                || Cells.isJson(cell)
                || (time && WHOLE_TIME.matcher(cell).matches())) {
            return;
        }
        String doubt = "the last row has no line break, so its " + field + " may have been cut short";
        if (cell.isEmpty() || !TERMS.contains(field)) {
            throw new Refusal(doubt + "; if it is whole, end it with one");
        }
        sink.warning(line, doubt);
    }
}
