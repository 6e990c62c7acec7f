package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.LegalBasis;
import licet.policy.model.Spl;
import licet.policy.model.Terms;
import licet.policy.timeline.Standing;
import licet.policy.verdict.Explanation;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import licet.policy.vocabulary.Vocabulary;

/** Puts the explanations in stored results into plain words. */
public final class Wording {
    private final Vocabulary vocabulary;

    public Wording(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    /** Adds {@code explanation.text} to a result, and returns it. */
    public ObjectNode explain(JsonNode result) {
        ObjectNode facts = result.withObjectProperty("explanation");
        facts.put(
                "text",
                text(
                        Reason.ofKey(result.path("reason").asText()).orElse(Reason.UNDECIDED),
                        ResultJson.explanation(facts)));
        return (ObjectNode) result;
    }

    /** A new result's JSON, with {@code explanation.text}. */
    public byte[] explain(Result result) {
        return ResultJson.first(result, text(result.reason(), result.explanation()));
    }

    private String text(Reason reason, Explanation facts) {
        return switch (reason) {
            case UNKNOWN_APPLICATION ->
                "The event does not say what was done, and its application has no registered policy.";
            case UNDECIDED -> "The reasoner reached its time or size limit, so the event does not count as permitted.";
            case CONTRADICTORY ->
                "The event contradicts itself: it has a term in the wrong attribute, terms that exclude each other, or an empty span.";
            case OBJECTED ->
                facts instanceof Explanation.Objected objected
                        ? "The subject has objected to " + policy(ResultJson.grant(objected.objection())) + "."
                        : "The subject has objected.";
            case PERMITTED, OTHER_BASIS ->
                covered(facts instanceof Explanation.Covered covered ? covered.by() : List.of());
            case NO_CONSENT -> "The subject had given no consent by then.";
            case WITHDRAWN -> "The subject had withdrawn consent.";
            case EXPIRED -> "The subject's consent had expired.";
            case UNREADABLE_CONSENT -> "The subject's latest consent could not be read, so it permits nothing.";
            case NOT_COVERED ->
                facts instanceof Explanation.Uncovered uncovered
                        ? uncovered(uncovered)
                        : "No policy in force covers the event.";
        };
    }

    private String covered(List<Standing.Grant> grants) {
        StringJoiner covers = new StringJoiner(", and by ", "Covered by ", ".");
        for (Standing.Grant grant : grants.subList(0, Math.min(grants.size(), ResultJson.MAX_QUOTED_POLICIES))) {
            LegalBasis basis = grant.policy().legalBasis();
            covers.add((basis == null
                            ? "consent to "
                            : "the legal basis \"" + basis.key().replace('-', ' ') + "\" for ")
                    + policy(grant));
        }
        return covers.toString();
    }

    private String uncovered(Explanation.Uncovered facts) {
        Terms nearest = quoted(facts.nearest());
        StringJoiner failures = new StringJoiner("; ", " The nearest policy fails on ", ".").setEmptyValue("");
        for (String key : facts.failing()) {
            Attribute attribute = PolicyJson.ATTRIBUTES.get(key);
            Expression allowed = attribute == null ? null : nearest.get(attribute);
            failures.add(
                    attribute == null || allowed == null
                            ? vocabulary.label(key)
                            : attribute.key() + ": it allows " + words(allowed) + ", not "
                                    + words(facts.part().getOrAny(attribute)));
        }
        return "Nothing covers " + words(facts.part()) + "." + failures;
    }

    private String policy(Standing.Grant grant) {
        Terms terms = quoted(grant);
        return terms.equals(Terms.NONE) ? "a policy of version " + grant.version() : words(terms);
    }

    private static Terms quoted(Standing.Grant grant) {
        return ResultJson.isQuoted(grant.policy()) ? grant.policy().terms() : Terms.NONE;
    }

    /** A policy in one parenthesis, such as {@code (data: Location data; purpose: Health)}. */
    public String words(Terms terms) {
        StringJoiner words = new StringJoiner("; ", "(", ")");
        for (Attribute attribute : Attribute.ALL) {
            Expression value = terms.get(attribute);
            if (value != null) {
                words.add(attribute.key() + ": " + words(value));
            }
        }
        Expression also = terms.also();
        return (also == null ? words : words.add(words(also))).toString();
    }

    private String words(Expression value) {
        if (value instanceof Expression.Term term) {
            return vocabulary.label(term.name());
        } else if (value instanceof Expression.AnyOf any) {
            return any.parts().stream().map(this::words).collect(Collectors.joining(" or "));
        } else if (value instanceof Expression.AllOf all) {
            return all.parts().stream()
                    .map(part -> part instanceof Expression.AnyOf ? "(" + words(part) + ")" : words(part))
                    .collect(Collectors.joining(" and "));
        } else if (value instanceof Expression.Some some) {
            boolean storage =
                    some.property().equals(Spl.HAS_LOCATION) || some.property().equals(Spl.HAS_DURATION);
            return (storage ? "" : vocabulary.label(some.property()) + " ") + words(some.filler());
        } else if (value instanceof Expression.Interval interval) {
            return interval.property().equals(Spl.DURATION_IN_DAYS)
                    ? span(interval) + " days"
                    : vocabulary.label(interval.property()) + " " + span(interval);
        }
        return ((Expression.Opaque) value).owl();
    }

    private static String span(Expression.Interval interval) {
        if (interval.min() == interval.max()) {
            return Long.toString(interval.min());
        }
        if (interval.min() == Long.MIN_VALUE) {
            return interval.max() == Long.MAX_VALUE ? "any number of" : "at most " + interval.max();
        }
        return interval.max() == Long.MAX_VALUE
                ? "at least " + interval.min()
                : interval.min() + " to " + interval.max();
    }
}
