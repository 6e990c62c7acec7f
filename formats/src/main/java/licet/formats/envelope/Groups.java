package licet.formats.envelope;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.ForwardingSink;
import licet.formats.input.RecordSink;
import licet.policy.json.EventJson;
import licet.policy.json.Json;

/** Splits an event about many subjects into one for each, which names nobody else. */
public final class Groups extends ForwardingSink {
    static final String KEY = "userIDs";

    private final ExpansionLimit unfolding;

    public Groups(RecordSink next, ExpansionLimit unfolding) {
        super(next);
        this.unfolding = unfolding;
    }

    @Override
    public void record(long line, JsonNode record) {
        JsonNode subjects = record.get(KEY);
        if (subjects == null) {
            next.record(line, record);
        } else if (!subjects.isArray() || subjects.isEmpty() || record.hasNonNull("userID")) {
            refused(line, KEY + ": must be a list of one or more IDs, in place of \"userID\"");
        } else if (!record.hasNonNull("eventID")) {
            refused(line, KEY + ": such an event needs an \"eventID\", which names its group");
        } else {
            ObjectNode shared = Json.object()
                    .<ObjectNode>setAll((ObjectNode) record)
                    .<ObjectNode>without(KEY)
                    .set(EventJson.GROUP, record.get("eventID"));
            unfolding.add((long) Json.bytes(shared).length * subjects.size());
            subjects.valueStream()
                    .distinct()
                    .forEach(subject -> next.record(
                            line, Json.object().<ObjectNode>setAll(shared).set("userID", subject)));
        }
    }
}
