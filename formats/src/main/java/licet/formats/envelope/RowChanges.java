package licet.formats.envelope;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import licet.formats.input.ForwardingSink;
import licet.formats.input.InputOptions;
import licet.formats.input.RecordSink;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/** Gives the records that were read from a row the meaning of what Debezium saw happen to that row. */
final class RowChanges extends ForwardingSink {
    private final boolean events;
    private final String operation;
    private final JsonNode time;

    RowChanges(RecordSink next, InputOptions.Content content, JsonNode change) {
        super(next);
        events = content == InputOptions.Content.EVENTS;
        operation = change.path("op").asText();
        time = change.path("source").has("ts_ms") ? change.at("/source/ts_ms") : change.path("ts_ms");
    }

    /**
     * The row to read; null if the change means nothing.
     *
     * @throws Refusal if it may end a consent, and does not say whose
     */
    @Nullable
    ObjectNode row(JsonNode change) {
        boolean written = Set.of("c", "r", "u").contains(operation);
        if (!written && events) {
            return null;
        } else if (!written && !operation.equals("d")) {
            throw new Refusal(
                    "Debezium: op",
                    Refusal.quote(operation) + " does not say whose rows it changes; send their withdrawals");
        }
        String member = written ? "after" : "before";
        // Debezium writes MongoDB's documents, and every column of JSON, as text.
        if (!(Envelopes.parsedIfText("Debezium: " + member, change.path(member)) instanceof ObjectNode row)) {
            throw new Refusal(
                    "Debezium: " + member,
                    "holds no row" + (written ? "" : "; have the database log the whole of a deleted row"));
        }
        for (String column : List.of("simplePolicies", "objections", "withdraws")) {
            if (row.has(column)) {
                row.set(column, Envelopes.parsedIfText("Debezium: " + column, row.get(column)));
            }
        }
        return row;
    }

    @Override
    public void record(long line, JsonNode record) {
        ObjectNode own = (ObjectNode) record;
        boolean timed = Envelopes.hasTime(own, events);
        // An update may leave the row's own time as it was, and would then tie with the version that it is meant to
        // replace.
        if (!timed || (!events && (operation.equals("u") || operation.equals("d")))) {
            own.remove("timestamp");
            if (time.isNumber()) {
                own.set("timestamp", time);
            }
        }
        next.record(
                line,
                operation.equals("d") ? own.retain("timestamp", "userID", "process", "consentID", "withdraws") : own);
    }
}
