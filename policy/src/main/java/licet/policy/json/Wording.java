package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Spl;
import licet.policy.model.Terms;
import licet.policy.verdict.Reason;
import licet.policy.vocabulary.Vocabulary;

/** Puts the explanations in stored results into plain words. */
public final class Wording {
    /** A policy, and its words. */
    private record Worded(Terms terms, String words) {}

    private final Vocabulary vocabulary;

    /** Results keep quoting the same few policies. */
    private final LoadingCache<JsonNode, Worded> policies = Caffeine.newBuilder()
            .maximumWeight(4_000_000)
            .<JsonNode, Worded>weigher((json, worded) -> worded.words.length())
            .executor(Runnable::run)
            .build(this::word);

    public Wording(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    /** Adds {@code explanation.text} to a result, and returns it. */
    public ObjectNode explain(JsonNode result) {
        result.withObjectProperty("explanation").put("text", text(result));
        return (ObjectNode) result;
    }

    private String text(JsonNode result) {
        JsonNode facts = result.path("explanation");
        return switch (Reason.ofKey(result.path("reason").asText()).orElse(Reason.UNDECIDED)) {
            case UNKNOWN_APPLICATION ->
                "The event does not say what was done, and its application has no registered policy.";
            case UNDECIDED -> "The reasoner reached its time or size limit, so the event does not count as permitted.";
            case CONTRADICTORY ->
                "The event contradicts itself: it has a term in the wrong attribute, terms that exclude each other, or an empty span.";
            case OBJECTED -> "The subject has objected to " + policy(facts.path("objection")) + ".";
            case PERMITTED, OTHER_BASIS ->
                facts.path("coveredBy")
                        .valueStream()
                        .map(this::cover)
                        .collect(Collectors.joining(", and by ", "Covered by ", "."));
            case NO_CONSENT -> "The subject had given no consent by then.";
            case WITHDRAWN -> "The subject had withdrawn consent.";
            case EXPIRED -> "The subject's consent had expired.";
            case UNREADABLE_CONSENT -> "The subject's latest consent could not be read, so it permits nothing.";
            case NOT_COVERED -> uncovered(facts);
        };
    }

    private String cover(JsonNode grant) {
        JsonNode basis = grant.path("policy").path("legalBasis");
        return (basis.isMissingNode()
                        ? "consent to "
                        : "the legal basis \"" + basis.asText().replace('-', ' ') + "\" for ")
                + policy(grant);
    }

    private String uncovered(JsonNode facts) {
        if (!facts.has("uncovered")) {
            return "No policy in force covers the event.";
        }
        Worded part = word(facts.get("uncovered"));
        Terms nearest = policies.get(facts.path("nearest").path("policy")).terms;
        StringJoiner failures = new StringJoiner("; ", " The nearest policy fails on ", ".").setEmptyValue("");
        for (JsonNode key : facts.path("failing")) {
            Attribute attribute = PolicyJson.ATTRIBUTES.get(key.asText());
            Expression allowed = attribute == null ? null : nearest.get(attribute);
            failures.add(
                    attribute == null || allowed == null
                            ? vocabulary.label(key.asText())
                            : attribute.key() + ": it allows " + words(allowed) + ", not "
                                    + words(part.terms.getOrAny(attribute)));
        }
        return "Nothing covers " + part.words + "." + failures;
    }

    private String policy(JsonNode grant) {
        return grant.has("policy")
                ? policies.get(grant.get("policy")).words
                : "a policy of version " + grant.path("version").asText();
    }

    private Worded word(JsonNode policy) {
        Terms terms = PolicyJson.readTerms(policy);
        return new Worded(terms, words(terms));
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
