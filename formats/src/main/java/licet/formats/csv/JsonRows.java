package licet.formats.csv;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import licet.formats.input.ColumnMapping;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.ForwardingSink;
import licet.formats.input.InputOptions;
import licet.formats.input.InputOptions.Content;
import licet.formats.input.RecordSink;
import licet.policy.json.Names;
import licet.policy.json.PolicyJson;
import licet.policy.model.Refusal;

/**
 * Reads JSON of any shape as the rows of a table, so that one mapping and one set of rules serve both. A record's columns are the paths
 * that the mapping names, such as {@code user.id}, and whatever else it has at its top level.
 */
public final class JsonRows {
    private static final List<String> OF_VERSIONS = List.of("simplePolicies", "objections", "withdraws");

    private final ColumnMapping mapping;
    private final Cells cells;
    private final ExpansionLimit unfolding;

    public JsonRows(InputOptions options, ExpansionLimit unfolding) {
        mapping = new ColumnMapping(options);
        cells = new Cells(mapping, options.parameters().get("timeFormat"));
        this.unfolding = unfolding;
    }

    /** Whether the user has said where fields are. The other options of tables do not by themselves change how JSON is read. */
    public static boolean isAskedFor(InputOptions options) {
        return options.parameters().containsKey("columns")
                || options.parameters().containsKey("purposes");
    }

    /** Whether a database's row is not in the shape of Licet's JSON. */
    public static boolean isFlat(JsonNode row, Content content) {
        return content == Content.EVENTS
                ? !row.has("userID") && !row.has("userIDs")
                : OF_VERSIONS.stream().noneMatch(row::has)
                        && row.propertyStream()
                                .anyMatch(member -> !Set.of(content.ownerKey(), "consentID", "timestamp")
                                        .contains(member.getKey()));
    }

    /**
     * Reads one record.
     *
     * @throws Refusal if it is not acceptable
     */
    public void read(long line, JsonNode record, RecordSink sink) {
        ObjectNode rest = record.deepCopy();
        Map<String, JsonNode> mapped = new LinkedHashMap<>();
        mapping.paths().forEach(path -> mapped.put(path, take(rest, path)));
        String owner = mapping.content().ownerKey();
        List<String> ownerPaths = mapping.paths().stream()
                .filter(path -> owner.equals(mapping.field(path)))
                .toList();
        if (!ownerPaths.isEmpty()
                && ownerPaths.stream()
                        .allMatch(path -> requireNonNull(mapped.get(path)).isMissingNode())) {
            withoutOwner(line, record, mapped, ownerPaths.get(0), sink);
        } else if (rest.has("simplePolicies")) {
            mapped.forEach((path, value) -> rest.set(mapping.field(path), value.isMissingNode() ? null : value));
            sink.record(
                    line,
                    rest.remove(rest.propertyStream()
                            .map(Map.Entry::getKey)
                            .filter(mapping::ignores)
                            .toList()));
        } else {
            rest.forEachEntry((key, value) -> {
                // A key such as "time" gives way to the path that the user has named for its field.
                String field = mapping.field(key);
                if (field == null || field.equals("evidence") || !mapping.isMapped(field)) {
                    mapped.putIfAbsent(key, value);
                }
            });
            asRow(line, mapped, sink);
        }
    }

    /** A log has lines that are about nobody, and may have some that need no mapping. */
    private void withoutOwner(long line, JsonNode record, Map<String, JsonNode> mapped, String path, RecordSink sink) {
        boolean statesUse = mapped.entrySet().stream()
                .anyMatch(column -> !column.getValue().isMissingNode()
                        && PolicyJson.isAttribute(String.valueOf(mapping.field(column.getKey()))));
        if (record.has(mapping.content().ownerKey()) || record.has("userIDs")) {
            sink.record(line, record);
        } else if (mapping.content() == Content.EVENTS && !statesUse) {
            sink.passedOver(line, "records without " + Refusal.quote(path) + " were passed over");
        } else {
            throw new Refusal(mapping.content().ownerKey(), "the record has no " + Refusal.quote(path));
        }
    }

    private void asRow(long line, Map<String, JsonNode> columns, RecordSink sink) {
        // Each record has columns of its own, which are not worth a note.
        RecordSink quiet = new ForwardingSink(sink) {
            @Override
            public void note(String note) {}
        };
        TableRows table = new TableRows(
                new Header(List.of(), ',', List.copyOf(columns.keySet())), line, mapping, cells, quiet, unfolding);
        table.add(
                line,
                columns.entrySet().stream()
                        .map(column -> cell(column.getKey(), column.getValue()))
                        .toList());
        table.finish();
    }

    private static String cell(String path, JsonNode value) {
        if (value.isMissingNode() || value.isNull()) {
            return "";
        }
        return value.isNumber()
                ? requireNonNull(Names.optional(path, value))
                : value.isContainerNode() ? value.toString() : Names.strip(value.asText());
    }

    /** Removes the value at a path. A dot parts two levels, or is part of one key as in flattened logs. */
    private static JsonNode take(JsonNode node, String path) {
        if (node instanceof ObjectNode object && object.has(path)) {
            return object.remove(path);
        }
        for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
            JsonNode inner = node.path(path.substring(0, dot));
            JsonNode found = inner.isObject() ? take(inner, path.substring(dot + 1)) : MissingNode.getInstance();
            if (!found.isMissingNode()) {
                return found;
            }
        }
        return MissingNode.getInstance();
    }
}
