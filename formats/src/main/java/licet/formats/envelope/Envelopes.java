package licet.formats.envelope;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import licet.formats.csv.JsonRows;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.ForwardingSink;
import licet.formats.input.InputOptions;
import licet.formats.input.InputOptions.Content;
import licet.formats.input.RecordSink;
import licet.formats.receipt.ConsentRecords;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/** Takes JSON records out of their envelopes, and reads them by the user's mapping if there is one. */
public final class Envelopes extends ForwardingSink {
    /** Connect's around Debezium's, within a CloudEvent. */
    private static final int MAX_LAYERS = 3;

    private final InputOptions options;
    private final ExpansionLimit unfolding;
    private @Nullable JsonRows rows;

    public Envelopes(RecordSink next, InputOptions options, ExpansionLimit unfolding) {
        super(next);
        this.options = options;
        this.unfolding = unfolding;
        // A malformed mapping is refused before any record is read.
        rows = JsonRows.isAskedFor(options) ? new JsonRows(options, unfolding) : null;
    }

    /** Whether an object has to go through here, and is not itself one record. */
    public static boolean isWrapped(JsonNode record) {
        return record.has(Groups.KEY)
                || isCloudEvent(record)
                || isConnect(record)
                || isDebezium(record)
                || ConsentRecords.isOne(record)
                || OtlpLogs.isJson(record);
    }

    private static boolean isCloudEvent(JsonNode record) {
        return record.has("specversion") && !record.has("userID");
    }

    private static boolean isConnect(JsonNode record) {
        return record.size() == 2 && record.has("schema") && record.has("payload");
    }

    private static boolean isDebezium(JsonNode record) {
        return record.has("op") && !record.has("userID") && (record.has("after") || record.has("before"));
    }

    @Override
    public void record(long line, JsonNode record) {
        try {
            unwrap(line, record, next, 0, false);
        } catch (Refusal e) {
            refused(line, e.reason());
        } finally {
            next.within("");
        }
    }

    private void unwrap(long line, JsonNode record, RecordSink sink, int layers, boolean row) {
        Content content = options.content();
        if (layers > MAX_LAYERS) {
            throw new Refusal("the record is inside more than " + MAX_LAYERS + " envelopes");
        } else if (isCloudEvent(record)) {
            RecordSink data = new CloudEventData(
                    sink,
                    content,
                    name -> record.hasNonNull(name) ? record.get(name).asText() : null);
            unwrap(line, enter("CloudEvent: data", data(record)), data, layers + 1, row);
        } else if (isConnect(record)) {
            unwrap(line, enter("Kafka Connect: payload", record.path("payload")), sink, layers + 1, true);
        } else if (isDebezium(record)) {
            RowChanges changes = new RowChanges(sink, content, record);
            ObjectNode changed = changes.row(record);
            if (changed == null) {
                sink.passedOver(
                        line, "Debezium's deletions were passed over, since deleting a log's row undoes no use");
            } else {
                unwrap(line, enter("Debezium: row", changed), changes, layers + 1, true);
            }
        } else if (content == Content.EVENTS && OtlpLogs.isJson(record)) {
            OtlpLogs.read(line, record, sink, unfolding);
        } else if (content == Content.CONSENTS && ConsentRecords.isOne(record)) {
            next.within("ISO/IEC TS 27560 record: ");
            ConsentRecords.read(line, record, options.zone(), sink, unfolding);
        } else if (JsonRows.isAskedFor(options) || (row && JsonRows.isFlat(record, content))) {
            rows = rows == null ? new JsonRows(options, unfolding) : rows;
            rows.read(line, record, sink);
        } else {
            sink.record(line, record);
        }
    }

    private static JsonNode data(JsonNode cloudEvent) {
        try {
            return cloudEvent.hasNonNull("data_base64")
                    ? Json.parse(Base64.getDecoder()
                            .decode(cloudEvent.get("data_base64").asText()))
                    : cloudEvent.path("data");
        } catch (IllegalArgumentException | Refusal e) {
            throw new Refusal("CloudEvent: data_base64", "is not JSON in Base64");
        }
    }

    /** Opens the part of an envelope that holds its record. */
    private JsonNode enter(String field, JsonNode content) {
        next.within("");
        JsonNode record = parsedIfText(field, content);
        if (!record.isObject()) {
            throw new Refusal(
                    field, record.isMissingNode() || record.isNull() ? "is missing" : "must be one JSON object");
        }
        next.within(field + ": ");
        return record;
    }

    static JsonNode parsedIfText(String field, JsonNode content) {
        try {
            return content.isTextual() ? Json.parse(content.textValue()) : content;
        } catch (Refusal e) {
            throw new Refusal(field, e.reason());
        }
    }

    static boolean hasTime(JsonNode record, boolean event) {
        return record.hasNonNull("timestamp")
                || (event
                        && record.propertyStream()
                                .anyMatch(member -> EventJson.isOtherTimeKey(member.getKey())
                                        && !member.getValue().isNull()));
    }
}
