package licet.policy.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.stream.Stream;
import licet.policy.model.Event;
import licet.policy.model.Terms;
import licet.policy.verdict.Judge;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to index a result.
 *
 * @param filledIn some of its terms came from the application's policy
 */
public record ResultSummary(
        long timestamp,
        String subject,
        Terms terms,
        String identity,
        long checkedAt,
        int revision,
        @Nullable String application,
        boolean filledIn,
        boolean compliant) {
    private static final int MAX_DEPTH = 16;

    /** The members between an event and its identity, and those after that, in the order in which they are written. */
    private static final byte[][] VERDICT =
            keys("typeInferred", FilledIn.KEY, "compliant", "hasConsent", "reason", "explanation");

    private static final byte[][] GROUNDS = keys(
            "consents",
            "consentsMore",
            "applicationPolicies",
            "applicationPoliciesMore",
            "vocabulary",
            "reasoner",
            "sender",
            "receivedAt");
    private static final byte[][] BEFORE_VERDICT = Arrays.copyOf(VERDICT, 2);
    private static final byte[] COMPLIANT = ",\"compliant\":true".getBytes(ISO_8859_1);
    private static final byte[] IDENTITY = ",\"identity\":\"".getBytes(ISO_8859_1);
    private static final byte[] CHECKED_AT = ",\"checkedAt\":".getBytes(ISO_8859_1);
    private static final byte[] END = end(ResultJson.FORMAT);
    private static final byte[] FILLED_IN_END = end(ResultJson.FILLED_IN_FORMAT);

    /**
     * The summary of a result that Licet wrote.
     *
     * @throws licet.policy.model.Refusal if it holds no event
     */
    public static ResultSummary of(JsonNode result) {
        Event event = EventJson.within(result);
        return new ResultSummary(
                event.timestamp(),
                event.subject(),
                ResultJson.terms(result),
                result.path("identity").asText(),
                result.path("checkedAt").asLong(),
                result.path("revision").asInt(),
                event.application(),
                result.has(FilledIn.KEY),
                result.path("compliant").asBoolean());
    }

    /**
     * The same from the bytes of a first result on one line, if its event is plain; else null. The members that it does not
     * need are only passed over.
     */
    public static @Nullable ResultSummary ofPlain(byte[] json) {
        PlainJson.Leading start =
                PlainText.lineEnd(json, 0, json.length) == json.length ? PlainJson.leadingEvent(json) : null;
        if (start == null) {
            return null;
        }
        int identity = after(IDENTITY, json, skip(VERDICT, json, start.end()));
        int quote = identity < 0 ? json.length : PlainText.end(json, identity, json.length);
        if (quote == json.length || json[quote] != '"') {
            return null;
        }
        int digits = after(CHECKED_AT, json, skip(GROUNDS, json, quote + 1));
        int at = digits;
        long checkedAt = 0;
        for (; at >= 0 && at < Math.min(json.length, digits + 15) && json[at] >= '0' && json[at] <= '9'; at++) {
            checkedAt = 10 * checkedAt + json[at] - '0';
        }
        if (at == digits || Math.max(after(END, json, at), after(FILLED_IN_END, json, at)) != json.length) {
            return null;
        }
        Event event = start.event();
        return new ResultSummary(
                event.timestamp(),
                event.subject(),
                event.terms(),
                new String(json, identity, quote - identity, ISO_8859_1),
                checkedAt,
                1,
                event.application(),
                after(END, json, at) < 0,
                after(COMPLIANT, json, skip(BEFORE_VERDICT, json, start.end())) >= 0);
    }

    /** An erasure covers what was dated, or was here, by its time. */
    public long earliest() {
        return Math.min(timestamp, checkedAt);
    }

    /** Passes those of some members that are there. Negative once the reading has failed, as for {@link #after}. */
    private static int skip(byte[][] keys, byte[] json, int from) {
        int at = from;
        for (byte[] key : keys) {
            int value = after(key, json, at);
            if (value >= 0) {
                at = value;
                while (at < json.length
                        && ((json[at] >= 'a' && json[at] <= 'z') || (json[at] >= '0' && json[at] <= '9'))) {
                    at++;
                }
                at = at > value ? at : PlainText.valueEnd(json, value, json.length, MAX_DEPTH);
            }
        }
        return at;
    }

    private static int after(byte[] expected, byte[] json, int at) {
        return at >= 0 && PlainText.startsWith(json, at, json.length, expected) ? at + expected.length : -1;
    }

    private static byte[] end(int format) {
        return (",\"format\":" + format + ",\"rules\":" + Judge.RULES + ",\"revision\":1,\"revised\":false}")
                .getBytes(ISO_8859_1);
    }

    private static byte[][] keys(String... names) {
        return Stream.of(names)
                .map(name -> (",\"" + name + "\":").getBytes(ISO_8859_1))
                .toArray(byte[][]::new);
    }
}
