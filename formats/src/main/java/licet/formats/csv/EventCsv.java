package licet.formats.csv;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.model.Event;
import org.apache.commons.csv.CSVFormat;

/** Writes events as rows that are read back to the same identities, and that no spreadsheet takes for formulas. */
public final class EventCsv {
    /** The columns of {@link #cells}. */
    public static final List<String> COLUMNS = List.of(
            "timestamp",
            "eventID",
            "userID",
            "process",
            "type",
            "data",
            "processing",
            "purpose",
            "recipient",
            "storage");

    private EventCsv() {}

    public static List<String> cells(Event event) {
        JsonNode json = Json.parseOwn(EventJson.write(event));
        List<String> cells =
                new ArrayList<>(List.of(Instant.ofEpochMilli(event.timestamp()).toString()));
        for (String column : COLUMNS.subList(1, COLUMNS.size())) {
            boolean attribute = COLUMNS.indexOf(column) > COLUMNS.indexOf("type");
            cells.add(
                    attribute && json.has(column)
                            ? terms(json.get(column))
                            : json.path(column).asText());
        }
        return cells;
    }

    /** A line of CSV with its line break. The cells may be followed by a result's own. */
    public static String line(List<String> cells) {
        return CSVFormat.RFC4180.format(cells.stream().map(FormulaGuard::guard).toArray()) + "\r\n";
    }

    private static String terms(JsonNode value) {
        List<JsonNode> members = value.isArray() ? value.valueStream().toList() : List.of(value);
        if (members.stream().allMatch(EventCsv::isPlain)) {
            return members.stream().map(JsonNode::asText).collect(Collectors.joining("|"));
        }
        return value.isTextual() ? "[" + value + "]" : value.toString();
    }

    private static boolean isPlain(JsonNode member) {
        String term = member.asText();
        return member.isTextual()
                && !Cells.isJson(term)
                && !Cells.BETWEEN_TERMS.matcher(term).find()
                && !term.contains(Cells.BETWEEN_CONJUNCTS);
    }
}
