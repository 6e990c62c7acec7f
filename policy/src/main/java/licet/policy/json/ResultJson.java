package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.timeline.Standing;
import licet.policy.verdict.Explanation;
import licet.policy.verdict.Result;
import org.jspecify.annotations.Nullable;

/** Writes results. */
public final class ResultJson {
    /** The version of the format of results on the compliance topic and in the index. */
    public static final int FORMAT = 1;

    /** What a result adds to its event. Stripped from input, so that a result can be sent again as an event. */
    static final Set<String> KEYS = Set.of(
            "typeInferred",
            FilledIn.KEY,
            "compliant",
            "hasConsent",
            "reason",
            "explanation",
            "identity",
            "consents",
            "applicationPolicies",
            "vocabulary",
            "rules",
            "reasoner",
            "checkedAt",
            "revision",
            "revised",
            "revisedAt",
            "firstVerdict",
            "format");

    /** An explanation quotes at most so many policies, and none that is larger than so many bytes. */
    static final int MAX_QUOTED_POLICIES = 20;

    private static final int MAX_QUOTED_BYTES = 4_096;

    private ResultJson() {}

    /** An event's first result. */
    public static byte[] write(Result result) {
        return first(result, null);
    }

    static byte[] first(Result result, @Nullable String words) {
        return open(result, words, 1).raw(",\"revised\":false}").finish();
    }

    /**
     * The result that replaces an earlier one, keeping the first verdict. It is {@code revised} once its reason has
     * changed; a revision may also just name other versions.
     *
     * @return null if the earlier result says all that this one does
     */
    public static byte @Nullable [] revise(JsonNode earlier, Result result) {
        boolean sameReason =
                earlier.path("reason").asText().equals(result.reason().key());
        if (sameReason
                && texts(earlier.path("consents")).equals(result.consents())
                && texts(earlier.path("applicationPolicies")).equals(result.applicationPolicies())
                && earlier.path("vocabulary").asText().equals(result.vocabulary())) {
            return null;
        }
        boolean revised = !sameReason || earlier.has("firstVerdict");
        JsonBytes out = open(result, null, earlier.path("revision").asInt() + 1).raw(",\"revised\":" + revised);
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
                                                    "vocabulary",
                                                    "checkedAt")));
        }
        return out.raw('}').finish();
    }

    /** The attributes of a result that Licet wrote: those that its event stated, and those that were filled in. */
    public static Terms terms(JsonNode result) {
        return PolicyJson.terms("", result, ValueReader.withoutLimits(), false);
    }

    /** Whether an explanation gives a policy, and not just its version. */
    static boolean isQuoted(Policy policy) {
        JsonBytes out = new JsonBytes();
        PolicyJson.write(out, policy, ValueWriter.SHORT);
        return out.finish().length <= MAX_QUOTED_BYTES;
    }

    /** The facts in a stored result's explanation. A policy that it does not quote states nothing. */
    static Explanation explanation(JsonNode facts) {
        if (facts.has("coveredBy")) {
            return new Explanation.Covered(
                    facts.get("coveredBy").valueStream().map(ResultJson::grant).toList());
        } else if (facts.has("objection")) {
            Standing.Grant objection = grant(facts.get("objection"));
            return new Explanation.Objected(new Standing.Objection(
                    objection.version(),
                    objection.consentId(),
                    objection.policy().terms()));
        } else if (facts.has("uncovered")) {
            return new Explanation.Uncovered(
                    PolicyJson.readTerms(facts.get("uncovered")),
                    grant(facts.path("nearest")),
                    texts(facts.path("failing")));
        }
        return new Explanation.None();
    }

    /** An objection is quoted as a grant is. */
    static Standing.Grant grant(Standing.Objection objection) {
        return new Standing.Grant(objection.version(), objection.consentId(), Policy.of(objection.terms()));
    }

    private static Standing.Grant grant(JsonNode grant) {
        JsonNode policy = grant.path("policy");
        return new Standing.Grant(
                grant.path("version").asText(),
                grant.path("consentID").textValue(),
                new Policy(
                        PolicyJson.readTerms(policy),
                        PolicyJson.basis("legalBasis", policy.path("legalBasis").textValue()),
                        PolicyJson.condition(
                                "condition", policy.path("condition").textValue()),
                        null));
    }

    private static JsonBytes open(Result result, @Nullable String words, int revision) {
        JsonBytes out = new JsonBytes();
        EventJson.open(out, result.event(), result.event().terms());
        if (result.event().type() == null) {
            out.raw(",\"type\":\"").raw(result.type().key()).raw("\",\"typeInferred\":true");
        }
        out.raw(",\"compliant\":").raw(Boolean.toString(result.reason().compliant()));
        out.raw(",\"hasConsent\":").raw(Boolean.toString(result.reason().hasConsent()));
        out.raw(",\"reason\":\"").raw(result.reason().key()).raw("\",\"explanation\":{");
        writeExplanation(out, result.explanation());
        if (words != null) {
            out.next().raw("\"text\":").text(words);
        }
        out.raw("},\"identity\":\"").raw(result.event().identity());
        out.raw("\",\"consents\":").texts(result.consents());
        if (!result.applicationPolicies().isEmpty()) {
            out.raw(",\"applicationPolicies\":").texts(result.applicationPolicies());
        }
        out.raw(",\"vocabulary\":").text(result.vocabulary());
        out.raw(",\"reasoner\":").text(result.reasoner());
        out.raw(",\"checkedAt\":").number(result.checkedAt());
        return out.raw(",\"format\":" + FORMAT + ",\"revision\":").number(revision);
    }

    private static void writeExplanation(JsonBytes out, Explanation explanation) {
        if (explanation instanceof Explanation.Covered covered) {
            out.raw("\"coveredBy\":[");
            for (int i = 0; i < Math.min(covered.by().size(), MAX_QUOTED_POLICIES); i++) {
                writeGrant(out.next(), covered.by().get(i));
            }
            out.raw(']');
            if (covered.by().size() > MAX_QUOTED_POLICIES) {
                out.raw(",\"coveredByMore\":").number(covered.by().size() - MAX_QUOTED_POLICIES);
            }
        } else if (explanation instanceof Explanation.Objected objected) {
            writeGrant(out.raw("\"objection\":"), grant(objected.objection()));
        } else if (explanation instanceof Explanation.Uncovered uncovered) {
            ValueWriter.SHORT.terms(out.raw("\"uncovered\":{"), uncovered.part(), false);
            writeGrant(out.raw("},\"nearest\":"), uncovered.nearest());
            out.raw(",\"failing\":").texts(uncovered.failing());
        }
    }

    private static void writeGrant(JsonBytes out, Standing.Grant grant) {
        out.raw("{\"version\":\"").raw(grant.version()).raw('"');
        if (grant.consentId() != null) {
            out.raw(",\"consentID\":").text(grant.consentId());
        }
        int without = out.size();
        int start = out.raw(",\"policy\":").size();
        PolicyJson.write(out, grant.policy(), ValueWriter.SHORT);
        if (out.size() - start > MAX_QUOTED_BYTES) {
            out.cut(without);
        }
        out.raw('}');
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }
}
