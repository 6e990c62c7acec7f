package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import licet.policy.model.Memo;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import licet.policy.timeline.Standing;
import licet.policy.verdict.Explanation;

/** Writes the facts in a result's {@code explanation}, and reads them back. */
final class ExplanationJson {
    /** An explanation quotes at most so many policies, and none that is larger than so many bytes. */
    static final int MAX_QUOTED_POLICIES = 20;

    private static final int MAX_QUOTED_BYTES = 4_096;

    /** A policy up to this {@link Policy#size} is quicker to write again than to look up among many. */
    private static final int SMALL = 2_000;

    private static final Memo<Policy, Boolean> QUOTABLE = new Memo<>(8 << 20, (policy, fits) -> policy.weight());

    private ExplanationJson() {}

    /** Writes the members of an object that is open. */
    static void write(JsonBytes out, Explanation explanation) {
        if (explanation instanceof Explanation.Covered covered) {
            out.raw("\"coveredBy\":[");
            for (int i = 0; i < Math.min(covered.by().size(), MAX_QUOTED_POLICIES); i++) {
                write(out.next(), covered.by().get(i));
            }
            out.raw(']');
            if (covered.by().size() > MAX_QUOTED_POLICIES) {
                out.raw(",\"coveredByMore\":").number(covered.by().size() - MAX_QUOTED_POLICIES);
            }
        } else if (explanation instanceof Explanation.NeverGranted) {
            out.raw("\"neverGranted\":true");
        } else if (explanation instanceof Explanation.Objected objected) {
            write(out.raw("\"objection\":"), grant(objected.objection()));
        } else if (explanation instanceof Explanation.Ended ended) {
            write(out.raw("\"ended\":{"), ended);
            out.raw('}');
        } else if (explanation instanceof Explanation.NoCondition lacking) {
            ValueWriter.SHORT.terms(out.raw("\"specialData\":{"), lacking.special(), false);
            write(out.raw("},\"withoutCondition\":"), lacking.basis());
        } else if (explanation instanceof Explanation.Uncovered uncovered) {
            ValueWriter.SHORT.terms(out.raw("\"uncovered\":{"), uncovered.part(), false);
            write(out.raw("},\"nearest\":"), uncovered.nearest());
            out.raw(",\"failing\":").texts(uncovered.failing());
            out.raw(uncovered.periodUnstated() ? ",\"periodUnstated\":true" : "");
        }
    }

    static JsonNode tree(Explanation explanation) {
        JsonBytes out = new JsonBytes().raw('{');
        write(out, explanation);
        return Json.parseOwn(out.raw('}').finish());
    }

    /** A policy that the facts do not quote states nothing. */
    static Explanation read(JsonNode facts) {
        if (facts.has("coveredBy")) {
            return new Explanation.Covered(facts.get("coveredBy")
                    .valueStream()
                    .map(ExplanationJson::grant)
                    .toList());
        } else if (facts.has("neverGranted")) {
            return new Explanation.NeverGranted();
        } else if (facts.has("objection")) {
            Standing.Grant objection = grant(facts.get("objection"));
            return new Explanation.Objected(new Standing.Objection(
                    objection.version(),
                    objection.consentId(),
                    objection.policy().terms()));
        } else if (facts.has("ended")) {
            return ended(facts.get("ended"));
        } else if (facts.has("specialData")) {
            return new Explanation.NoCondition(
                    PolicyJson.readTerms(facts.get("specialData")), grant(facts.path("withoutCondition")));
        } else if (facts.has("uncovered")) {
            return new Explanation.Uncovered(
                    PolicyJson.readTerms(facts.get("uncovered")),
                    grant(facts.path("nearest")),
                    ResultJson.texts(facts.path("failing")),
                    facts.path("periodUnstated").asBoolean());
        }
        return new Explanation.None();
    }

    /** Whether an explanation gives a policy, and not just its version. */
    static boolean isQuoted(Policy policy) {
        return QUOTABLE.get(policy, first -> {
            JsonBytes out = new JsonBytes();
            PolicyJson.write(out, first, ValueWriter.SHORT);
            return out.finish().length <= MAX_QUOTED_BYTES;
        });
    }

    /** An objection is quoted as a grant is. */
    static Standing.Grant grant(Standing.Objection objection) {
        return new Standing.Grant(objection.version(), objection.consentId(), Policy.of(objection.terms()));
    }

    private static void write(JsonBytes out, Explanation.Ended ended) {
        Standing.Ending ending = ended.ending();
        out.raw("\"cause\":").text(ending.cause().key()).raw(",\"at\":").number(ending.at());
        out.raw(",\"version\":").text(ending.version());
        Terms scope = ending.scope();
        if (scope != null) {
            quote(out, ",\"scope\":", Policy.of(scope));
        }
        Standing.Grant grant = ended.grant();
        if (grant != null) {
            write(out.raw(",\"grant\":"), grant);
        }
    }

    private static Explanation ended(JsonNode ended) {
        Standing.Status cause = Arrays.stream(Standing.Status.values())
                .filter(status -> status.key().equals(ended.path("cause").asText()))
                .findFirst()
                .orElse(Standing.Status.WITHDRAWN);
        return new Explanation.Ended(
                new Standing.Ending(
                        cause,
                        ended.path("at").asLong(),
                        ended.path("version").asText(),
                        ended.has("scope") ? PolicyJson.readTerms(ended.get("scope")) : null),
                ended.has("grant") ? grant(ended.get("grant")) : null);
    }

    private static void write(JsonBytes out, Standing.Grant grant) {
        out.raw("{\"version\":\"").raw(grant.version()).raw('"');
        if (grant.consentId() != null) {
            out.raw(",\"consentID\":").text(grant.consentId());
        }
        quote(out, ",\"policy\":", grant.policy());
        out.raw('}');
    }

    /** Adds a member with a policy, unless that is too large. */
    private static void quote(JsonBytes out, String opening, Policy policy) {
        if (policy.size() <= SMALL || isQuoted(policy)) {
            int before = out.size();
            PolicyJson.write(out.raw(opening), policy, ValueWriter.SHORT);
            if (out.size() - before - opening.length() > MAX_QUOTED_BYTES) {
                out.cutTo(before);
            }
        }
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
}
