package licet.runtime.intake;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import licet.formats.input.Format;
import licet.formats.input.InputOptions;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.policy.model.RowLookup;
import licet.runtime.http.Call;
import licet.runtime.http.Problem;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Reads the records in a request's body, and tells the caller what became of each. */
public final class HttpIntake<T> {
    /** UTF-8 is the default, and naming it would keep a body from the quick reader of plain JSON. */
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset=\"?+(?!utf-?8)([\\w-]+)");

    private static final Pattern UNTYPED =
            Pattern.compile("(?i)\\s*|(application/(x-www-form-urlencoded|octet-stream|gzip)|text/plain)\\s*(;.*)?");
    private static final int SMALL_BODY_BYTES = 1 << 14;

    private final Call call;
    private final InputOptions options;
    private final Intake<T> intake;
    private final RowLookup rows;
    private boolean oneObject;
    private boolean list;

    HttpIntake(Call call, Intake<T> intake, RowLookup rows) {
        this.rows = rows;
        this.call = call;
        this.intake = intake;
        Optional<String> named = call.query(SavedMappings.NAME);
        Set<String> own = call.caller().applications();
        boolean events = intake.parser().content() == InputOptions.Content.EVENTS;
        Map<String, String> parameters = intake.parameters(
                named.orElse(events && own.size() == 1 ? own.iterator().next() : null), named.isPresent());

        Intake.addCloudEvent(
                parameters, name -> call.header("ce-" + name).isEmpty() ? null : call.header("ce-" + name));
        InputOptions.PARAMETERS.forEach(name -> call.query(name).ifPresent(value -> parameters.put(name, value)));
        String type = call.contentType();
        Matcher charset = type.contains(";") ? CHARSET.matcher(type) : null;
        if (charset != null && charset.find()) {
            parameters.putIfAbsent("charset", charset.group(1));
        }
        options = new InputOptions(
                intake.parser().content(), type.equals("application/json") ? Format.JSON : format(type), parameters);
    }

    /** The time of receipt, the caller, and the time zone that the query names. */
    public Arrival arrival() {
        return new Arrival(intake.clock().millis(), call.caller().signature(), options.zone(), null);
    }

    /**
     * Handles every record, and replies.
     *
     * @param store returns once the accepted records are durable, and may put further fields of the reply into its argument
     */
    public void acceptMany(Arrival arrival, RecordHandler<T> handler, Consumer<ObjectNode> store) throws IOException {
        Tally<T> tally = read(arrival, handler);
        ObjectNode further = Json.object();
        store.accept(further);
        tally.count(RecordCounters.of(intake.metrics(), options.content(), "http"));
        ObjectNode reply = report(tally).setAll(further);
        if (tally.accepted + tally.dropped == 0 && (tally.skipped == 0 || tally.refused > 0)) {
            throw new Problem(400, "nothing was acceptable: " + firstCause(tally), reply);
        }
        call.reply(reply);
    }

    /**
     * Handles every record of a body that must be acceptable as a whole. The handler should have no effects.
     *
     * @return the warnings
     */
    public ArrayNode requireAll(Arrival arrival, RecordHandler<T> handler) throws IOException {
        Tally<T> tally = read(arrival, handler);
        ObjectNode reply = report(tally).put("accepted", 0);
        // An empty list asks about nothing on purpose, whereas an empty body is a mistake.
        // A check must answer for each of its records, so none may be passed over.
        if (tally.refused + tally.skipped > 0 || (tally.accepted == 0 && !list)) {
            throw new Problem(400, firstCause(tally), reply);
        }
        return reply.withArrayProperty("warnings");
    }

    private Tally<T> read(Arrival arrival, RecordHandler<T> handler) throws IOException {
        Tally<T> tally = new Tally<>(intake.parser(), handler, arrival, record -> {});
        tally.lookUpIn(rows);
        // A record without a time is dated when its own bytes come, or a request that is kept open could date it before
        // a withdrawal.
        InputStream body = BoundedInputStream.builder()
                .setInputStream(call.body())
                .setAfterRead(count -> tally.receivedAt(intake.clock().millis()))
                .get();
        String length = call.header("Content-Length");

        byte[] head = body.readNBytes(Math.min(SMALL_BODY_BYTES, NumberUtils.toInt(length, SMALL_BODY_BYTES)));
        if (head.length < SMALL_BODY_BYTES) {
            tally.read(head, options);
        } else {
            tally.read(new SequenceInputStream(new ByteArrayInputStream(head), body), options);
        }
        oneObject = tally.accepted == 1 && !call.contentType().contains("ndjson") && startsWith(head, '{');
        list = startsWith(head, '[');
        return tally;
    }

    /** Whether the body declares a large length. A body of unknown length may arrive slowly, so it does not count. */
    public boolean isLarge() {
        return NumberUtils.toLong(call.header("Content-Length")) > SMALL_BODY_BYTES;
    }

    /** Whether the body that was read is one JSON object, as opposed to a list, however short. */
    public boolean isOneObject() {
        return oneObject;
    }

    private static boolean startsWith(byte[] head, char sign) {
        int first = 0;
        // Bytes of white space and of a byte order mark are all at most a space.
        while (first < head.length && head[first] <= ' ') {
            first++;
        }
        return first < head.length && head[first] == sign;
    }

    private static String firstCause(Tally<?> tally) {
        return tally.refusals.stream()
                .findFirst()
                .map(first -> "line " + first.line() + ": " + first.text())
                .orElse(
                        tally.skipped > 0
                                ? "a record names no subject, or decides nothing"
                                : "the body has no records");
    }

    private static ObjectNode report(Tally<?> tally) {
        ObjectNode reply = Json.object().put("accepted", tally.accepted).put("dropped", tally.dropped);
        if (tally.skipped > 0) {
            reply.put("skipped", tally.skipped);
        }
        ArrayNode rejected = reply.putArray("rejected");
        tally.refusals.forEach(
                refusal -> rejected.addObject().put("line", refusal.line()).put("reason", refusal.text()));
        if (tally.refused > tally.refusals.size()) {
            reply.put("rejectedMore", tally.refused - tally.refusals.size());
        }
        ArrayNode warnings = reply.putArray("warnings");
        tally.warnings.forEach(
                (warning, line) -> warnings.addObject().put("line", line).put("warning", warning));
        return reply;
    }

    /** Null, to tell it from the content, for the types that clients send when their user names none. */
    private static @Nullable Format format(String contentType) {
        if (UNTYPED.matcher(contentType).matches()) {
            return null;
        }
        return Format.ofMediaType(contentType)
                .orElseThrow(() -> new Problem(
                        415,
                        "Content-Type: " + Refusal.quote(contentType) + " is not one of " + Format.allMediaTypes()));
    }
}
