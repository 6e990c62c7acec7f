package licet.transparency.cases;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.json.ResultJson;
import licet.policy.json.Violation;
import licet.policy.model.Attribute;
import licet.policy.model.Terms;
import licet.policy.verdict.Reason;

/** Says in words what is wrong in a case, and what would mend it. */
record Remedy(PlainWords words) {
    String title(Violation violation) {
        String purpose =
                violation.failing().get(Attribute.PURPOSE) == null ? "" : " for " + words.scope(violation.failing());
        boolean onlyPurpose = violation.failing().with(Attribute.PURPOSE, null).equals(Terms.NONE);
        return switch (violation.reason()) {
            case UNKNOWN_APPLICATION -> "Events that do not say what was done";
            case UNDECIDED -> "Events that were too complex to judge";
            case CONTRADICTORY -> "Events that contradict themselves";
            case RESTRICTED -> "Use" + purpose + " while processing was restricted";
            case OBJECTED -> "Use" + purpose + " against an objection";
            default ->
                onlyPurpose
                        ? "Use" + purpose + lacking(violation.reason())
                        : "Not covered: " + failing(violation.failing());
        };
    }

    private static String lacking(Reason reason) {
        return switch (reason) {
            case WITHDRAWN -> " after consent was withdrawn";
            case EXPIRED -> " after consent had expired";
            case UNREADABLE_CONSENT -> " under a consent that could not be read";
            case NO_CONSENT -> " without any consent";
            default -> " that no consent covers";
        };
    }

    private String failing(Terms terms) {
        return Attribute.ALL.stream()
                .filter(attribute -> terms.get(attribute) != null)
                .map(attribute -> String.join(", ", words.members(terms, attribute)) + " (" + attribute.key() + ")")
                .collect(Collectors.joining("; "));
    }

    /** {@code sample} is any one of the case's results. */
    String of(Violation violation, JsonNode sample) {
        JsonNode explanation = sample.path("explanation");
        if (explanation.has("specialData")) {
            return "Add a condition of GDPR Art. 9 or 10 to the legal basis in the application's policy, or ask these people for their consent to "
                    + use(ResultJson.terms(sample)) + ".";
        } else if (explanation.path("periodUnstated").asBoolean()) {
            return "State how long the data is kept, in the events or in the application's policy. The consent allows only a limited period.";
        }
        String use = use(
                explanation.has("uncovered")
                        ? PolicyJson.readTerms(explanation.get("uncovered"))
                        : ResultJson.terms(sample));
        return switch (violation.reason()) {
            case UNKNOWN_APPLICATION ->
                "Register a policy for the application, or have its events state the data, processing, purpose, recipient and storage.";
            case UNDECIDED ->
                "Simplify the policies or raise --reasoner-time-limit. Then run licet recheck --reason undecided.";
            case CONTRADICTORY ->
                "Correct the application's events. They have a term in the wrong attribute, or terms that exclude each other.";
            case RESTRICTED, OBJECTED ->
                "Have the application check before use, and leave these people out. No consent would mend this.";
            case UNREADABLE_CONSENT ->
                "Find the consents among the refused records, correct them, and send them again.";
            case WITHDRAWN ->
                "Have the application check before use, and leave out those who have withdrawn. Otherwise it needs their new consent to "
                        + use + ".";
            case EXPIRED ->
                "Ask these people to renew their consent to " + use + ", and leave them out until they have.";
            default ->
                "Ask these people for their consent to " + use
                        + ", or stop that use. If another legal basis applies, add it to the application's policy.";
        };
    }

    private String use(Terms terms) {
        String conditions = words.conditions(terms, true);
        return words.use(terms) + (conditions.isEmpty() ? "" : " (" + conditions + ")");
    }
}
