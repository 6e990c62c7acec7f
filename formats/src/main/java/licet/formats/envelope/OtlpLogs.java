package licet.formats.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import licet.formats.input.BrokenInput;
import licet.formats.input.ExpansionLimit;
import licet.formats.input.InputTooLarge;
import licet.formats.input.RecordSink;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** Makes events of OpenTelemetry's log records. A record is one if it names a subject. Its body and its other attributes are not kept. */
public final class OtlpLogs {
    /** A request is parsed whole. */
    public static final int MAX_BYTES = 16 << 20;

    public static final String PASSED_OVER = "log records without user.id were passed over";

    private static final String OWN = "licet.";
    private static final String USER = "user.id";
    private static final String DATA_SUBJECT = "dpl.core.data_subject_id";
    private static final String SERVICE = "service.name";
    private static final String ACTIVITY = "dpl.core.processing_activity_id";
    private static final Set<String> OTHERS = Set.of(USER, DATA_SUBJECT, SERVICE, ACTIVITY);
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private OtlpLogs() {}

    /** Whether some bytes start as a request in Protobuf does. No text has that control character. */
    public static boolean isProtobuf(byte[] head) {
        return head.length > 0 && head[0] == 0x0a && ArrayUtils.contains(head, (byte) 0x12);
    }

    static boolean isJson(JsonNode record) {
        return record.has("resourceLogs") || record.has("resource_logs");
    }

    /** Reads a whole request. Its log records are numbered as lines are. */
    public static void read(InputStream in, boolean json, RecordSink sink, ExpansionLimit unfolding)
            throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new InputTooLarge(MAX_BYTES);
        }
        ExportLogsServiceRequest request;
        try {
            request = json ? fromJson(new String(bytes, UTF_8)) : ExportLogsServiceRequest.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new BrokenInput(problem(e));
        }
        AtomicLong number = new AtomicLong();
        events(request, json, number::incrementAndGet, sink, unfolding);
    }

    /** Reads a request that is one record among others, as in a collector's file. */
    static void read(long line, JsonNode record, RecordSink sink, ExpansionLimit unfolding) {
        try {
            events(fromJson(record.toString()), true, () -> line, sink, unfolding);
        } catch (InvalidProtocolBufferException e) {
            sink.refused(line, problem(e));
        }
    }

    /** The reply to a request. A remark with no refused record is a warning. */
    public static byte[] reply(long refused, String remark, boolean json) throws IOException {
        ExportLogsServiceResponse.Builder reply = ExportLogsServiceResponse.newBuilder();
        if (!remark.isEmpty()) {
            reply.getPartialSuccessBuilder().setRejectedLogRecords(refused).setErrorMessage(remark);
        }
        return json
                ? JsonFormat.printer().print(reply).getBytes(UTF_8)
                : reply.build().toByteArray();
    }

    private static String problem(InvalidProtocolBufferException e) {
        return "OTLP: not an export of logs: " + StringUtils.abbreviate(String.valueOf(e.getMessage()), 200);
    }

    private static ExportLogsServiceRequest fromJson(String json) throws InvalidProtocolBufferException {
        ExportLogsServiceRequest.Builder request = ExportLogsServiceRequest.newBuilder();
        JsonFormat.parser().ignoringUnknownFields().merge(json, request);
        return request.build();
    }

    private static void events(
            ExportLogsServiceRequest request,
            boolean json,
            LongSupplier lines,
            RecordSink sink,
            ExpansionLimit unfolding) {
        for (ResourceLogs resource : request.getResourceLogsList()) {
            for (ScopeLogs scope : resource.getScopeLogsList()) {
                ObjectNode shared = attributes(
                        scope.getScope().getAttributesList(),
                        attributes(resource.getResource().getAttributesList(), Json.object()));
                // Otherwise every line that a person's own device logs would be a use of their data.
                shared.remove(List.of(USER, DATA_SUBJECT));
                int size = shared.toString().length();
                for (LogRecord log : scope.getLogRecordsList()) {
                    long line = lines.getAsLong();
                    ObjectNode attributes = attributes(log.getAttributesList(), Json.object());
                    if (attributes.has(USER) || attributes.has(DATA_SUBJECT)) {
                        unfolding.add(size);
                        sink.within("OTLP: log record: ");
                        sink.record(
                                line,
                                event(
                                        log,
                                        Json.object().<ObjectNode>setAll(shared).setAll(attributes),
                                        json));
                        sink.within("");
                    } else if (attributes
                            .propertyStream()
                            .anyMatch(attribute -> attribute.getKey().startsWith(OWN))) {
                        sink.refused(
                                line,
                                "OTLP: a log record has licet.* attributes, but neither " + USER + " nor "
                                        + DATA_SUBJECT);
                    } else {
                        sink.passedOver(line, PASSED_OVER);
                    }
                }
            }
        }
    }

    private static ObjectNode attributes(List<KeyValue> attributes, ObjectNode into) {
        for (KeyValue attribute : attributes) {
            if (attribute.getKey().startsWith(OWN) || OTHERS.contains(attribute.getKey())) {
                into.set(attribute.getKey(), value(attribute.getValue()));
            }
        }
        return into;
    }

    private static JsonNode value(AnyValue value) {
        return switch (value.getValueCase()) {
            case STRING_VALUE -> NODES.textNode(value.getStringValue());
            case INT_VALUE -> NODES.numberNode(value.getIntValue());
            case DOUBLE_VALUE ->
                Double.isFinite(value.getDoubleValue()) ? NODES.numberNode(value.getDoubleValue()) : NODES.objectNode();
            case BOOL_VALUE -> NODES.booleanNode(value.getBoolValue());
            case ARRAY_VALUE ->
                NODES.arrayNode()
                        .addAll(value.getArrayValue().getValuesList().stream()
                                .map(OtlpLogs::value)
                                .toList());
            case KVLIST_VALUE -> {
                ObjectNode members = Json.object();
                value.getKvlistValue()
                        .getValuesList()
                        .forEach(member -> members.set(member.getKey(), value(member.getValue())));
                yield members;
            }
            // No field takes an empty object, so the event is refused. A null would count as not stated.
            default -> NODES.objectNode();
        };
    }

    private static ObjectNode event(LogRecord log, ObjectNode attributes, boolean json) {
        ObjectNode event = Json.object();
        long nanos = log.getTimeUnixNano() != 0 ? log.getTimeUnixNano() : log.getObservedTimeUnixNano();
        if (nanos != 0) {
            // Two uses in one millisecond stay two events, and a request that is sent again adds none.
            String span = hex(log.getSpanId().toByteArray(), json);
            event.put("timestamp", Long.divideUnsigned(nanos, 1_000_000))
                    .put("eventID", Long.toUnsignedString(nanos) + (span.isEmpty() ? "" : "-" + span));
        }
        // Every SDK sets a service's name, so the activity counts where there is one.
        event.set("process", attributes.get(attributes.has(ACTIVITY) ? ACTIVITY : SERVICE));
        ObjectNode storage = Json.object();
        attributes.forEachEntry((key, value) -> {
            switch (key) {
                case "licet.storage.location",
                        "licet.storage.duration",
                        "licet.storage.days",
                        "licet.duration",
                        "licet.days" -> storage.set(key.substring(key.lastIndexOf('.') + 1), value);
                default -> {
                    if (key.startsWith(OWN)) {
                        event.set(key.substring(OWN.length()), value);
                    }
                }
            }
        });
        if (!storage.isEmpty()) {
            if (event.has("storage")) {
                storage.set("location", event.get("storage"));
            }
            event.set("storage", storage);
        }
        JsonNode subject = attributes.path(attributes.has(USER) ? USER : DATA_SUBJECT);
        event.set(subject.isArray() ? Groups.KEY : "userID", subject);
        String trace = hex(log.getTraceId().toByteArray(), json);
        return trace.isEmpty() ? event : event.put(EventJson.TRACE_ID, trace);
    }

    /** In JSON, OTLP writes IDs in hexadecimal, which Protobuf's reader has taken for Base64. */
    private static String hex(byte[] id, boolean json) {
        return json
                ? Base64.getEncoder().encodeToString(id).toLowerCase(Locale.ROOT)
                : HexFormat.of().formatHex(id);
    }
}
