package licet.policy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import licet.policy.model.Attribute;
import licet.policy.model.Event;
import licet.policy.model.Expression;
import licet.policy.model.Limits;
import licet.policy.model.Policy;
import licet.policy.model.Refusal;
import licet.policy.model.Terms;
import org.jspecify.annotations.Nullable;

/**
 * Reads events and policies as programs usually write them, straight from their bytes. It gives what {@link EventJson} and {@link PolicyJson} give,
 * or null: whatever needs an escape, a warning or a refusal is left to those. An attribute's values are read by them too, once for each spelling.
 */
public final class PlainJson {
    /** Too few to pass the limits on lists and terms. */
    private static final int MAX_BYTES = 2_000;

    private static final int MAX_VERSION_BYTES = 16_000;
    private static final int MAX_VALUE_DEPTH = 8;
    private static final byte[] POLICIES_KEY = "\"simplePolicies\"".getBytes(UTF_8);

    /** A version's policies, of which there is at least one, and its record with an empty list in their place. */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    record Parts(List<Policy> policies, byte[] rest) {}

    /**
     * An event, and whether its bytes spell it in full: as {@link EventJson#write} would, but for order and white space.
     */
    public record Read(Event event, boolean inFull) {}

    /** The event at the start of a larger object, and the position after its last member. */
    record Leading(Event event, int end) {}

    private enum Field {
        TIMESTAMP,
        EVENT_ID,
        SUBJECT,
        APPLICATION,
        TYPE,
        ATTRIBUTE
    }

    private record Value(Expression expression, boolean inFull) {}

    /** {@code name} has its quotes; {@code bit} is shared by an attribute's two keys. */
    @SuppressWarnings("ArrayRecordComponent") // Keys are never compared.
    private record Key(byte[] name, Field field, int bit, Attribute attribute, Spellings<Value> values) {}

    /** By their first letter. */
    private static final Key[][] KEYS = keys();

    private final byte[] bytes;
    private final int end;
    private int at;

    private final Terms.Builder stated = new Terms.Builder();
    private boolean attributesOnly = true;
    private boolean inFull = true;
    private long timestamp;
    private @Nullable String eventId;
    private @Nullable String subject;
    private @Nullable String application;
    private Event.@Nullable Type type;

    private PlainJson(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        at = from;
        end = to;
    }

    /** The event that fills a range. {@code now} is its time of receipt, and the time of one that gives none. */
    public static @Nullable Event event(byte[] bytes, int from, int to, long now) {
        Read read = read(bytes, from, to, now);
        return read == null ? null : read.event;
    }

    /** The same, and how it is spelled. */
    public static @Nullable Read read(byte[] bytes, int from, int to, long now) {
        PlainJson in = new PlainJson(bytes, from, to);
        Event event = in.object() ? in.event(now) : null;
        boolean doubtful =
                in.timestamp != 0 && (!Times.isUsual(in.timestamp) || Arrival.isTooFarAhead(in.timestamp, now));
        return event == null || doubtful ? null : new Read(event, in.inFull && in.timestamp != 0);
    }

    /** Whether some bytes are an event that is spelled in full, whatever its time. */
    static boolean isInFull(byte[] bytes) {
        PlainJson in = new PlainJson(bytes, 0, bytes.length);
        return in.object() && in.inFull && in.timestamp != 0;
    }

    private @Nullable Event event(long now) {
        return subject == null
                ? null
                : new Event(
                        timestamp != 0 ? timestamp : now,
                        eventId,
                        subject,
                        application,
                        type,
                        stated.build(),
                        false,
                        null,
                        null,
                        timestamp == 0);
    }

    /** Reads up to the first key that is not an event's. Null for an event without a time. */
    static @Nullable Leading leadingEvent(byte[] bytes) {
        PlainJson in = new PlainJson(bytes, 0, Math.min(bytes.length, MAX_BYTES));
        Event event = in.members() && in.timestamp != 0 ? in.event(0) : null;
        return event == null ? null : new Leading(event, in.at);
    }

    /** The attributes of the object that fills a range, if it has nothing else. */
    static @Nullable Terms terms(byte[] bytes, int from, int to) {
        PlainJson in = new PlainJson(bytes, from, to);
        return in.object() && in.attributesOnly ? in.stated.build() : null;
    }

    /** The parts of the version that fills a range, if each policy has the five attributes and nothing else. */
    static @Nullable Parts version(byte[] bytes, int from, int to) {
        PlainJson in = new PlainJson(bytes, from, to);
        if (to - from > MAX_VERSION_BYTES || !in.findPolicies()) {
            return null;
        }
        int start = in.at;
        List<Policy> policies = new ArrayList<>();
        do {
            Policy policy = in.policy();
            if (policy == null) {
                return null;
            }
            if (!policies.contains(policy)) {
                policies.add(policy);
            }
        } while (in.take(','));
        if (in.peek() != ']') {
            return null;
        }
        byte[] rest = Arrays.copyOfRange(bytes, from, start + to - in.at);
        System.arraycopy(bytes, in.at, rest, start - from, to - in.at);
        return new Parts(List.copyOf(policies), rest);
    }

    /** Moves into the list of policies. What it passes is left for a parser to check. */
    private boolean findPolicies() {
        for (char before = '{'; take(before) && peek() == '"'; before = ',') {
            int key = at;
            if (!skipValue()) {
                return false;
            }
            boolean found = Arrays.equals(POLICIES_KEY, 0, POLICIES_KEY.length, bytes, key, at);
            if (!take(':') || found || !skipValue()) {
                return found && take('[');
            }
        }
        return false;
    }

    private boolean skipValue() {
        int from = peek() < 0 ? end : at;
        if (from < end && bytes[from] == '"') {
            int quote = PlainText.end(bytes, from + 1, end);
            if (quote < end && bytes[quote] == '"') {
                at = quote + 1;
                return true;
            }
        }
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        int to = at > from ? at : PlainText.valueEnd(bytes, from, end, MAX_VALUE_DEPTH);
        at = Math.max(at, to);
        return to >= 0;
    }

    private @Nullable Policy policy() {
        PlainJson in = new PlainJson(bytes, at, Math.min(end, at + MAX_BYTES));
        Terms terms = in.members() && in.take('}') && in.attributesOnly ? in.stated.build() : null;
        at = in.at;
        return terms != null && terms.isComplete() ? PolicyJson.shared(Policy.of(terms)) : null;
    }

    private boolean object() {
        return end - at <= MAX_BYTES && members() && take('}') && peek() < 0;
    }

    /** Opens an object, and stops after the last of its leading members that have known keys. */
    private boolean members() {
        Key key = take('{') ? key() : null;
        for (int seen = 0; key != null && (seen & key.bit) == 0 && take(':') && field(key); ) {
            seen |= key.bit;
            int after = at;
            key = take(',') ? key() : null;
            if (key == null) {
                at = after;
                return true;
            }
        }
        return false;
    }

    private @Nullable Key key() {
        if (peek() != '"' || at + 1 == end) {
            return null;
        }
        for (Key key : KEYS[bytes[at + 1] & 0xff]) {
            if (PlainText.startsWith(bytes, at, end, key.name)) {
                at += key.name.length;
                return key;
            }
        }
        return null;
    }

    private boolean field(Key key) {
        if (key.field == Field.ATTRIBUTE) {
            boolean list = key.attribute != Attribute.STORAGE && take('[');
            inFull &= list == (key.attribute == Attribute.DATA);
            Expression value = list ? list(key) : value(key);
            if (value != null) {
                stated.put(key.attribute, value);
            }
            return value != null;
        }
        attributesOnly = false;
        if (key.field == Field.TIMESTAMP) {
            return timestamp();
        }
        String name = name();
        switch (key.field) {
            case EVENT_ID -> eventId = name;
            case SUBJECT -> subject = name;
            case APPLICATION -> application = name;
            default ->
                type = Event.Type.SHARING.key().equals(name)
                        ? Event.Type.SHARING
                        : Event.Type.PROCESSING.key().equals(name) ? Event.Type.PROCESSING : null;
        }
        return name != null && (key.field != Field.TYPE || type != null);
    }

    private boolean timestamp() {
        boolean padded = peek() == '0';
        timestamp = 0;
        for (int last = Math.min(end, at + 15); at < last && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
            timestamp = 10 * timestamp + bytes[at] - '0';
        }
        return !padded && Times.isMillis(timestamp);
    }

    private @Nullable String name() {
        if (!take('"')) {
            return null;
        }
        int from = at;
        int to = PlainText.end(bytes, from, end);
        at = to + 1;
        return to < end && bytes[to] == '"' && to > from && to - from <= Limits.NAME_LENGTH
                ? new String(bytes, from, to - from, StandardCharsets.ISO_8859_1)
                : null;
    }

    private @Nullable Expression list(Key key) {
        List<Expression> members = new ArrayList<>(4);
        do {
            Expression member = peek() == '"' ? value(key) : null;
            if (member == null) {
                return null;
            }
            members.add(member);
        } while (take(','));
        return !take(']') ? null : members.size() == 1 ? members.get(0) : Expression.anyOf(members);
    }

    private @Nullable Expression value(Key key) {
        int from = peek() < 0 ? end : at;
        if (!skipValue()) {
            return null;
        }
        Value known = key.values.get(bytes, from, at);
        Value value = known != null ? known : learn(key, Arrays.copyOfRange(bytes, from, at));
        inFull &= value != null && value.inFull;
        return value == null ? null : value.expression;
    }

    private static @Nullable Value learn(Key key, byte[] json) {
        try {
            Expression value = new ValueReader().attribute("", key.attribute, Json.parse(json));
            boolean mainKey = key.name.length == key.attribute.key().length() + 2;
            return key.values.put(
                    json,
                    new Value(value, mainKey && Arrays.equals(json, ValueWriter.FULL.encoded(key.attribute, value))));
        } catch (Refusal e) {
            return null;
        }
    }

    private boolean take(char sign) {
        boolean there = peek() == sign;
        at += there ? 1 : 0;
        return there;
    }

    /** The next byte that is not white space; negative at the end. */
    private int peek() {
        for (; at < end; at++) {
            byte sign = bytes[at];
            if (sign != ' ' && sign != '\n' && sign != '\r' && sign != '\t') {
                return sign & 0xff;
            }
        }
        return -1;
    }

    private static Key[][] keys() {
        Map<String, Field> fields = new TreeMap<>(Map.of(
                "timestamp",
                Field.TIMESTAMP,
                "eventID",
                Field.EVENT_ID,
                "userID",
                Field.SUBJECT,
                "process",
                Field.APPLICATION,
                "type",
                Field.TYPE));
        PolicyJson.ATTRIBUTES.keySet().forEach(name -> fields.put(name, Field.ATTRIBUTE));
        List<Key> keys = new ArrayList<>();
        fields.forEach((name, field) -> {
            Attribute attribute = PolicyJson.ATTRIBUTES.getOrDefault(name, Attribute.DATA);
            int place =
                    field == Field.ATTRIBUTE ? Attribute.ALL.indexOf(attribute) : Attribute.ALL.size() + keys.size();
            keys.add(new Key(
                    ('"' + name + '"').getBytes(UTF_8),
                    field,
                    1 << place,
                    attribute,
                    new Spellings<>(2 << 20, value -> value.expression.weight())));
        });
        return IntStream.range(0, 256)
                .mapToObj(letter ->
                        keys.stream().filter(key -> key.name[1] == letter).toArray(Key[]::new))
                .toArray(Key[][]::new);
    }
}
