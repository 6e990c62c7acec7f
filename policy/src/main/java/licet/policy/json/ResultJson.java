package licet.policy.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import licet.policy.model.Policy;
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
            "compliant",
            "hasConsent",
            "reason",
            "explanation",
            "identity",
            "consents",
            "applicationPolicies",
            "vocabulary",
            "reasoner",
            "checkedAt",
            "revision",
            "revised",
            "revisedAt",
            "firstVerdict",
            "format");

    /** An explanation quotes at most so many policies, and none that is larger than so many bytes. */
    private static final int MAX_QUOTED_POLICIES = 20;

    private static final int MAX_QUOTED_BYTES = 4_096;

    private static final LoadingCache<Policy, SerializedString> QUOTED = PolicyJson.written(ValueWriter.SHORT);

    private ResultJson() {}

    /** An event's first result. */
    public static byte[] write(Result result) {
        return Json.write(out -> {
            writeFields(out, result, 1);
            out.writeBooleanField("revised", false);
            out.writeEndObject();
        });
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
        return Json.write(out -> {
            writeFields(out, result, earlier.path("revision").asInt() + 1);
            out.writeBooleanField("revised", revised);
            if (revised) {
                out.writeNumberField(
                        "revisedAt", sameReason ? earlier.path("revisedAt").asLong() : result.checkedAt());
                out.writeFieldName("firstVerdict");
                out.writeTree(
                        earlier.has("firstVerdict")
                                ? earlier.get("firstVerdict")
                                : earlier.<ObjectNode>deepCopy()
                                        .retain(
                                                "compliant",
                                                "hasConsent",
                                                "reason",
                                                "consents",
                                                "vocabulary",
                                                "checkedAt"));
            }
            out.writeEndObject();
        });
    }

    private static void writeFields(JsonGenerator out, Result result, int revision) throws IOException {
        out.writeStartObject();
        EventJson.writeFields(out, result.event());
        if (result.event().type() == null) {
            out.writeStringField("type", result.type().key());
            out.writeBooleanField("typeInferred", true);
        }
        out.writeBooleanField("compliant", result.reason().compliant());
        out.writeBooleanField("hasConsent", result.reason().hasConsent());
        out.writeStringField("reason", result.reason().key());
        out.writeObjectFieldStart("explanation");
        writeExplanation(out, result.explanation());
        out.writeEndObject();
        out.writeStringField("identity", result.event().identity());
        writeTexts(out, "consents", result.consents());
        if (!result.applicationPolicies().isEmpty()) {
            writeTexts(out, "applicationPolicies", result.applicationPolicies());
        }
        out.writeStringField("vocabulary", result.vocabulary());
        out.writeStringField("reasoner", result.reasoner());
        out.writeNumberField("checkedAt", result.checkedAt());
        out.writeNumberField("format", FORMAT);
        out.writeNumberField("revision", revision);
    }

    private static void writeExplanation(JsonGenerator out, Explanation explanation) throws IOException {
        if (explanation instanceof Explanation.Covered covered) {
            out.writeArrayFieldStart("coveredBy");
            for (int i = 0; i < Math.min(covered.by().size(), MAX_QUOTED_POLICIES); i++) {
                writeGrant(out, covered.by().get(i));
            }
            out.writeEndArray();
            if (covered.by().size() > MAX_QUOTED_POLICIES) {
                out.writeNumberField("coveredByMore", covered.by().size() - MAX_QUOTED_POLICIES);
            }
        } else if (explanation instanceof Explanation.Objected objected) {
            Standing.Objection objection = objected.objection();
            out.writeFieldName("objection");
            writeGrant(
                    out, new Standing.Grant(objection.version(), objection.consentId(), Policy.of(objection.terms())));
        } else if (explanation instanceof Explanation.Uncovered uncovered) {
            out.writeObjectFieldStart("uncovered");
            ValueWriter.SHORT.terms(out, uncovered.part());
            out.writeEndObject();
            out.writeFieldName("nearest");
            writeGrant(out, uncovered.nearest());
            writeTexts(out, "failing", uncovered.failing());
        }
    }

    private static void writeGrant(JsonGenerator out, Standing.Grant grant) throws IOException {
        out.writeStartObject();
        out.writeStringField("version", grant.version());
        if (grant.consentId() != null) {
            out.writeStringField("consentID", grant.consentId());
        }
        SerializedString policy = QUOTED.get(grant.policy());
        if (policy.charLength() <= MAX_QUOTED_BYTES) {
            out.writeFieldName("policy");
            out.writeRawValue(policy);
        }
        out.writeEndObject();
    }

    private static void writeTexts(JsonGenerator out, String field, List<String> texts) throws IOException {
        out.writeArrayFieldStart(field);
        for (String text : texts) {
            out.writeString(text);
        }
        out.writeEndArray();
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }
}
