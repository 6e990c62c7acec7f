package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import licet.policy.model.Event;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.policy.model.Terms;
import org.jspecify.annotations.Nullable;

/** Reads and writes events. */
public final class EventJson {
    private static final Set<String> KEYS = new HashSet<>(List.of("timestamp", "eventID", "userID", "process", "type"));

    static {
        KEYS.addAll(PolicyJson.ATTRIBUTES.keySet());
    }

    private EventJson() {}

    /**
     * Reads an event, or the event within a result.
     *
     * @throws Refusal if it is not acceptable
     */
    public static Event read(JsonNode node, Arrival arrival, Consumer<String> warn) {
        PolicyJson.requireObject("", node);
        for (Iterator<String> keys = node.fieldNames(); keys.hasNext(); ) {
            String key = keys.next();
            if (!KEYS.contains(key) && !ResultJson.KEYS.contains(key)) {
                drop(key, warn);
            }
        }
        String subject = Names.optional("userID", node.get("userID"));
        if (subject == null) {
            throw new Refusal("\"userID\" is missing");
        }
        Long timestamp = Times.optional("timestamp", node.get("timestamp"), arrival.zone());
        return new Event(
                timestamp != null ? timestamp : arrival.at(),
                Names.optional("eventID", node.get("eventID")),
                subject,
                Names.optional("process", node.get("process")),
                node.path("typeInferred").asBoolean() ? null : type(node.get("type")),
                FilledIn.stated(node, new ValueReader()));
    }

    /**
     * Reads an event from JSON.
     *
     * @throws Refusal if it is not acceptable
     */
    public static Event read(byte[] json, long arrivedAt) {
        Event plain = PlainJson.event(json, 0, json.length, arrivedAt);
        return plain != null ? plain : read(Json.parse(json), Arrival.of(arrivedAt, ""), warning -> {});
    }

    /** Whether a key is one that a result adds to its event. */
    public static boolean isResultKey(String key) {
        return ResultJson.KEYS.contains(key);
    }

    /**
     * The event within a result that Licet wrote.
     *
     * @throws Refusal if there is none
     */
    public static Event within(JsonNode result) {
        return read(result, Arrival.of(0, ""), warning -> {});
    }

    public static byte[] write(Event event) {
        JsonBytes out = new JsonBytes();
        open(out, event, event.terms());
        return out.raw('}').finish();
    }

    /** Opens an object, and writes an event's fields, with the given terms as its attributes. */
    static void open(JsonBytes out, Event event, Terms terms) {
        Times.write(out.raw("{\"timestamp\":"), event.timestamp());
        if (event.eventId() != null) {
            out.raw(",\"eventID\":").text(event.eventId());
        }
        out.raw(",\"userID\":").text(event.subject());
        if (event.application() != null) {
            out.raw(",\"process\":").text(event.application());
        }
        if (event.type() != null) {
            out.raw(",\"type\":").text(event.type().key());
        }
        // SPECIAL's consumers expect a list of data.
        ValueWriter.FULL.terms(out, terms, true);
    }

    private static void drop(String key, Consumer<String> warn) {
        if (key.equals("simplePolicies") || key.equals("objections") || key.equals("withdraws")) {
            throw new Refusal("this has \"" + key + "\", so it is a consent or an application's policy, not an event");
        }
        // "date" is one letter from "data", and "userId" from "userID": dropping either could change the verdict.
        String hint = NearMiss.hint(key, KEYS);
        if (!hint.isEmpty()) {
            throw new Refusal("unknown key " + Refusal.quote(key) + hint);
        }
        warn.accept("unknown key " + Refusal.quote(key) + " was dropped");
    }

    private static Event.@Nullable Type type(@Nullable JsonNode node) {
        String written = Names.optional("type", node);
        if (written == null) {
            return null;
        }
        return switch (written.replaceFirst("^.*splog[:#]", "").toLowerCase(Locale.ROOT)) {
            case "sharing", "sharingevent" -> Event.Type.SHARING;
            case "processing", "processingevent" -> Event.Type.PROCESSING;
            default -> throw new Refusal("type", Refusal.quote(written) + " is neither \"processing\" nor \"sharing\"");
        };
    }
}
