package licet.policy.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import licet.policy.model.Terms;
import licet.policy.timeline.Standing;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import org.jspecify.annotations.Nullable;

/** Writes results. */
public final class ResultJson {
    /** The format of a result on the compliance topic and in the index, unless it has {@code filledIn}. */
    static final int FORMAT = 1;

    /** The format of one that has. A reader that knows only format 1 would take what was filled in for a part of the event. */
    public static final int FILLED_IN_FORMAT = 2;

    /** What a result adds to its event. Stripped from input, so that a result can be sent again as an event. */
    static final Set<String> KEYS = Set.of(
            "typeInferred",
            FilledIn.KEY,
            EventJson.GROUP,
            EventJson.TRACE_ID,
            "compliant",
            "hasConsent",
            "reason",
            "explanation",
            "identity",
            "consents",
            "consentsMore",
            "applicationPolicies",
            "applicationPoliciesMore",
            "vocabulary",
            "rules",
            "reasoner",
            "sender",
            "receivedAt",
            "checkedAt",
            "revision",
            "revised",
            "revisedAt",
            "firstVerdict",
            "format");

    /** For each reason, the members that state it, up to the opening of the explanation. */
    private static final Map<Reason, String> VERDICTS = new EnumMap<>(Reason.class);

    static {
        for (Reason reason : Reason.values()) {
            VERDICTS.put(
                    reason,
                    ",\"compliant\":" + reason.compliant() + ",\"hasConsent\":" + reason.hasConsent() + ",\"reason\":\""
                            + reason.key() + "\",\"explanation\":{");
        }
    }

    private ResultJson() {}

    /** A result that is not stored, and so has no provenance. */
    public static byte[] write(Result result) {
        return first(result, null);
    }

    /** An event's first result. */
    public static byte[] write(Result result, Provenance provenance) {
        return open(result, null, provenance, 1).raw(",\"revised\":false}").finish();
    }

    static byte[] first(Result result, @Nullable String words) {
        return open(result, words, null, 1).raw(",\"revised\":false}").finish();
    }

    /**
     * The result that replaces an earlier one, keeping the first verdict. It is {@code revised} once its reason has
     * changed; a revision may also just name other versions or rules, or explain better.
     *
     * @return null if the earlier result says all that this one does
     */
    public static byte @Nullable [] revise(JsonNode earlier, Result result) {
        boolean sameReason =
                earlier.path("reason").asText().equals(result.reason().key());
        if (sameReason
                && versions(earlier, "consents").equals(result.consents())
                && versions(earlier, "applicationPolicies").equals(result.applicationPolicies())
                && earlier.path("vocabulary").asText().equals(result.vocabulary())
                && earlier.path("rules").asInt() >= Judge.RULES
                && earlier.path("explanation").equals(ExplanationJson.tree(result.explanation()))) {
            return null;
        }
        boolean revised = !sameReason || earlier.has("firstVerdict");
        JsonBytes out = open(
                        result,
                        null,
                        Provenance.of(earlier),
                        earlier.path("revision").asInt() + 1)
                .raw(",\"revised\":" + revised);
        if (revised) {
            out.raw(",\"revisedAt\":")
                    .number(sameReason ? earlier.path("revisedAt").asLong() : result.checkedAt());
            out.raw(",\"firstVerdict\":")
                    .raw(Json.bytes(
                            earlier.has("firstVerdict")
                                    ? earlier.get("firstVerdict")
                                    : earlier.<ObjectNode>deepCopy()
                                            .retain(
                                                    "compliant",
                                                    "hasConsent",
                                                    "reason",
                                                    "consents",
                                                    "consentsMore",
                                                    "vocabulary",
                                                    "checkedAt")));
        }
        return out.raw('}').finish();
    }

    /** The attributes of a result that Licet wrote: those that its event stated, and those that were filled in. */
    public static Terms terms(JsonNode result) {
        return PolicyJson.terms("", result, ValueReader.withoutLimits(), false);
    }

    private static JsonBytes open(
            Result result, @Nullable String words, @Nullable Provenance provenance, int revision) {
        JsonBytes out = new JsonBytes();
        EventJson.open(out, result.event(), result.terms());
        List<String> filledIn = FilledIn.of(result.event().terms(), result.terms());
        if (result.event().type() == null) {
            out.raw(",\"type\":\"").raw(result.type().key()).raw("\",\"typeInferred\":true");
        }
        if (!filledIn.isEmpty()) {
            out.raw(",\"" + FilledIn.KEY + "\":").texts(filledIn);
        }
        out.raw(requireNonNull(VERDICTS.get(result.reason())));
        ExplanationJson.write(out, result.explanation());
        if (words != null) {
            out.next().raw("\"text\":").text(words);
        }
        out.raw("},\"identity\":\"").raw(result.event().identity());
        out.raw("\",\"consents\":").texts(result.consents().named());
        if (result.consents().more() > 0) {
            out.raw(",\"consentsMore\":").number(result.consents().more());
        }
        Standing.Versions policies = result.applicationPolicies();
        if (!policies.named().isEmpty()) {
            out.raw(",\"applicationPolicies\":").texts(policies.named());
        }
        if (policies.more() > 0) {
            out.raw(",\"applicationPoliciesMore\":").number(policies.more());
        }
        out.raw(",\"vocabulary\":").text(result.vocabulary());
        out.raw(",\"reasoner\":").text(result.reasoner());
        if (provenance != null) {
            out.raw(",\"sender\":").text(provenance.sender());
            out.raw(",\"receivedAt\":").number(provenance.receivedAt());
        }
        out.raw(",\"checkedAt\":").number(result.checkedAt());
        out.raw(",\"format\":").number(filledIn.isEmpty() ? FORMAT : FILLED_IN_FORMAT);
        return out.raw(",\"rules\":" + Judge.RULES + ",\"revision\":").number(revision);
    }

    private static Standing.Versions versions(JsonNode result, String key) {
        return new Standing.Versions(
                texts(result.path(key)), result.path(key + "More").asInt());
    }

    static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }
}
