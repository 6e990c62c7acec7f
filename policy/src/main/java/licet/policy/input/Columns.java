package licet.policy.input;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import licet.policy.input.InputOptions.Content;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/** Which field each column of a table holds. */
final class Columns {
    private final Mapping mapping;
    private final List<String> names;
    private final List<@Nullable String> fields = new ArrayList<>();
    private final Map<String, String> defaults;
    private final int width;

    /** Refuses a header that leaves doubt about the rows. */
    Columns(Header header, Mapping mapping, RecordSink sink) {
        this.mapping = mapping;
        names = header.names();
        defaults = new LinkedHashMap<>(mapping.defaults());
        List<String> unmatched = mapping.unmatched(names);
        if (!unmatched.isEmpty()) {
            throw new Refusal("the header lacks the column that is mapped to " + unmatched.get(0));
        }
        Consumer<String> warn = warning -> sink.warning(header.line(), warning);
        List<String> unknown = new ArrayList<>();
        int named = 0;
        for (String name : names) {
            String field = mapping.field(name);
            if (field == null && !name.isEmpty() && !mapping.ignores(name)) {
                unknown.add(name);
            } else if (field != null && fields.contains(field) && !field.equals("evidence")) {
                throw new Refusal("the columns " + Refusal.quote(name(field)) + " and " + Refusal.quote(name)
                        + " both hold " + field + "; remove or ignore one");
            } else if (field != null && defaults.remove(field) != null) {
                warn.accept("the default for " + field + " is not used, since the table has that column");
            }
            fields.add(field);
            named = name.isEmpty() ? named : fields.size();
            sink.note("column " + Refusal.quote(name) + ": " + (field == null ? "not read" : field));
        }
        width = named;
        defaults.forEach((field, value) -> sink.note("default " + field + ": " + value));
        drop(unknown, warn);
    }

    /** The cells that are not empty, and the defaults, by field. */
    Map<String, String> row(List<String> cells) {
        if (cells.size() < width || cells.stream().skip(names.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw new Refusal("the row has " + cells.size() + (cells.size() == 1 ? " cell" : " cells")
                    + ", but the header has " + width
                    + (cells.size() < width
                            ? "; it may have been cut short"
                            : "; quote any cell that holds the delimiter"));
        }
        Map<String, String> row = new LinkedHashMap<>();
        ObjectNode evidence = Json.object();
        for (int i = 0; i < Math.min(cells.size(), names.size()); i++) {
            String field = fields.get(i);
            String cell = cells.get(i);
            if (cell.isEmpty()) {
                continue;
            }
            if (cell.indexOf(Text.UNDECODABLE) >= 0 && field != null) {
                throw new Refusal(field, Text.UNDECODABLE_REASON);
            } else if ("evidence".equals(field) && !Mapping.plain(names.get(i)).equals("evidence")) {
                evidence.put(names.get(i), cell);
            } else if (field != null) {
                row.put(field, cell);
            } else if (names.get(i).isEmpty() && !(i == 0 && cell.chars().allMatch(Character::isDigit))) {
                // Data frames number their rows in a first column without a name.
                throw new Refusal("column " + (i + 1) + " holds " + Refusal.quote(cell) + ", but has no name");
            }
        }
        if (!evidence.isEmpty()) {
            row.compute("evidence", (key, own) -> (own == null ? evidence : evidence.put("evidence", own)).toString());
        }
        defaults.forEach(row::putIfAbsent);
        return row;
    }

    boolean has(String field) {
        return fields.contains(field) || defaults.containsKey(field);
    }

    /** The field of the column at an index; null if it is not read. */
    @Nullable
    String field(int index) {
        return index < fields.size() ? fields.get(index) : null;
    }

    /** The name of a field's column in the header. */
    String name(String field) {
        return fields.contains(field) ? names.get(fields.indexOf(field)) : field;
    }

    /** A column that is passed over might have narrowed a consent; an event follows the rule for its unknown keys. */
    private void drop(List<String> unknown, Consumer<String> warn) {
        List<String> doubtful = new ArrayList<>();
        for (String name : unknown) {
            String hint = NearMiss.hint(name, mapping.fields());
            if (mapping.content() == Content.EVENTS && EventJson.isResultKey(name)) {
                continue;
            }
            if (mapping.content() != Content.EVENTS || !hint.isEmpty()) {
                doubtful.add(Refusal.quote(name) + hint.replaceFirst("; (.+)", " ($1)"));
            } else {
                warn.accept("unknown column " + Refusal.quote(name) + " was dropped");
            }
        }
        if (!doubtful.isEmpty()) {
            String option = mapping.content() == Content.EVENTS ? "event-column" : "column";
            throw new Refusal((doubtful.size() == 1 ? "unknown column " : "unknown columns ")
                    + String.join(", ", doubtful.subList(0, Math.min(20, doubtful.size())))
                    + "; map with --" + option + " or ?columns=, or pass over with --ignore-column or ?ignore=");
        }
    }
}
