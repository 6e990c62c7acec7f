package licet.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import licet.policy.compiled.Gap;
import licet.policy.compiled.Permission;
import licet.policy.compiled.PolicyCompiler;
import licet.policy.compiled.Usage;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.json.Wording;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Policy;
import licet.policy.model.Refusal;
import licet.policy.model.Terms;
import licet.policy.reasoner.Decision;
import licet.policy.reasoner.Reasoner;
import licet.policy.verdict.Admission;
import licet.policy.verdict.Reason;

/** One business policy, checked against consents that are OWL class expressions. Each answer explains itself. */
public final class PolicyCheck {
    private final Engine engine;
    private final PolicyCompiler compiler;
    private final Wording wording;
    private final Usage usage;
    private final Decision contradictory;

    public PolicyCheck(Engine engine, Expression business) {
        this.engine = engine;
        compiler = engine.compiler();
        wording = new Wording(engine.vocabulary());
        usage = compiler.usage(business);
        contradictory = engine.reasoner().contradictory(usage);
    }

    /**
     * The verdict, with the fields that it has in an event's result.
     *
     * @param place what a refusal calls the consent
     * @throws Refusal if the consent has a contradictory part, or leaves out an attribute
     */
    public ObjectNode against(String place, Expression consent) {
        Decision faulty = faulty(place, compiler.usage(consent));
        if (faulty.isUndecided() || contradictory.isUndecided()) {
            return undecided(faulty.isUndecided() ? faulty : contradictory);
        }
        if (contradictory.isYes()) {
            return inWords(
                    answer(Reason.CONTRADICTORY, contradictory.reasoner()),
                    "A part of the business policy contradicts itself: it has a term in the wrong attribute, terms that exclude each other, or an empty span.");
        }
        Permission permission = compiler.permission(consent);
        Decision covers = engine.reasoner().covers(permission, usage);
        if (covers.isUndecided()) {
            return undecided(covers);
        }
        String decidedBy = covers.reasoner().equals(Reasoner.COMPILED) ? contradictory.reasoner() : covers.reasoner();
        ObjectNode answer = answer(covers.isYes() ? Reason.PERMITTED : Reason.NOT_COVERED, decidedBy);
        ObjectNode facts = answer.withObjectProperty("explanation");
        List<Expression> policies = consent.alternatives();
        if (covers.isYes()) {
            ArrayNode by = facts.putArray("coveredBy");
            permission.covering(usage).stream().forEach(i -> by.addObject().set("policy", json(policies.get(i))));
            return wording.explain(answer);
        }
        Gap gap = permission.gap(usage);
        Gap.Nearest nearest = gap == null ? null : gap.nearest();
        if (gap == null || nearest == null) {
            return inWords(answer, "The consent does not cover the business policy.");
        }
        facts.set("uncovered", json(gap.part().expression()));
        facts.putObject("nearest").set("policy", json(policies.get(nearest.policy())));
        nearest.failing().forEach(facts.putArray("failing")::add);
        return wording.explain(answer);
    }

    /** The verdict for a consent that was refused. */
    public ObjectNode unreadable(Refusal refusal) {
        return inWords(
                answer(Reason.UNREADABLE_CONSENT, engine.reasoner().name()),
                "The consent was refused, so it permits nothing: " + refusal.reason());
    }

    /** Returns only if the consent is sound, or if that cannot be decided. */
    private Decision faulty(String place, Usage consent) {
        Decision faulty = engine.reasoner().contradictory(consent);
        if (faulty.isYes()) {
            throw new Refusal(
                    place,
                    "contradictory: it has a term of another attribute, terms that exclude each other, or an empty span");
        }
        if (faulty.isUndecided() || states(consent, Attribute.ALL).isYes()) {
            return faulty;
        }
        for (Attribute attribute : Attribute.ALL) {
            if (states(consent, List.of(attribute)).answer() == Decision.Answer.NO) {
                throw Admission.missing(place, attribute);
            }
        }
        return new Decision(Decision.Answer.UNDECIDED, faulty.reasoner());
    }

    private Decision states(Usage consent, List<Attribute> attributes) {
        Expression all = Expression.allOf(attributes.stream()
                .map(attribute -> new Expression.Some(attribute.property(), Expression.Term.THING))
                .toList());
        return engine.reasoner().covers(compiler.permission(all), consent);
    }

    private ObjectNode undecided(Decision decision) {
        return inWords(
                answer(Reason.UNDECIDED, decision.reasoner()),
                "The reasoner reached its time or size limit, so the business policy does not count as permitted.");
    }

    private ObjectNode answer(Reason reason, String reasoner) {
        return Json.object()
                .put("hasConsent", reason.hasConsent())
                .put("reason", reason.key())
                .put("reasoner", reasoner)
                .put("vocabulary", engine.vocabulary().version());
    }

    private static ObjectNode inWords(ObjectNode answer, String text) {
        answer.withObjectProperty("explanation").put("text", text);
        return answer;
    }

    private static JsonNode json(Expression policy) {
        return PolicyJson.tree(Policy.of(Terms.of(policy)));
    }
}
