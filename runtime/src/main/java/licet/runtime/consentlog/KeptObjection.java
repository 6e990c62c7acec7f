package licet.runtime.consentlog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Policy;
import licet.policy.model.Spl;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;

/**
 * The objections of one version, as an erasure mark keeps them. Without them, a person who asked to be forgotten could
 * be marketed to again. A mark is kept for good, so this holds only terms of the vocabulary and an expiry.
 */
public record KeptObjection(List<Terms> scopes, @Nullable Long expires) {
    /** Who the history says has recorded it. No caller signs so. */
    public static final String RECORDED_BY = "erasure";

    /**
     * Stands for any term that the vocabulary lacks, since such a term is free text and may name the person. Every
     * unknown term touches the same events, so no verdict changes.
     */
    private static final Expression.Term UNKNOWN = new Expression.Term("urn:licet:erased-term");

    private static final Set<String> STORAGE_PROPERTIES =
            Set.of(Spl.HAS_LOCATION, Spl.HAS_DURATION, Spl.DURATION_IN_DAYS);

    /** What may be kept of a version with objections. */
    public static KeptObjection of(Version version, Vocabulary vocabulary) {
        return new KeptObjection(
                version.objections().stream()
                        .map(scope -> anonymous(scope, vocabulary))
                        .distinct()
                        .toList(),
                version.expires());
    }

    /** Whether a version stands for a kept objection, and so is not stored as a version. */
    public static boolean isKept(Version version) {
        return version.receipt().by().equals(RECORDED_BY) && version.receipt().imported() == null;
    }

    static KeptObjection read(JsonNode record) {
        return new KeptObjection(
                record.path("objections")
                        .valueStream()
                        .map(PolicyJson::readTerms)
                        .toList(),
                record.has("expires") ? record.get("expires").asLong() : null);
    }

    public ObjectNode json() {
        ObjectNode record = Json.object();
        ArrayNode objections = record.putArray("objections");
        scopes.forEach(scope -> objections.add(PolicyJson.tree(Policy.of(scope))));
        return expires == null ? record : record.put("expires", expires);
    }

    /** The ID by which it is lifted. It follows from the content, so a second erasure does not change it. */
    public String consentId() {
        return "kept-" + UUID.nameUUIDFromBytes(Json.bytes(json())).toString().substring(0, 8);
    }

    /** As a version that takes effect with the erasure. It is never stored, since it has the subject's ID. */
    Version version(String subject, long erasedAt) {
        return Version.withdrawal(Version.Kind.CONSENT, subject, null, erasedAt, RECORDED_BY)
                .narrowedTo(consentId(), scopes, List.of())
                .timed(erasedAt, expires, new Version.Receipt(erasedAt, RECORDED_BY, false));
    }

    private static Terms anonymous(Terms scope, Vocabulary vocabulary) {
        Terms kept = scope.attributes();
        for (Attribute attribute : Attribute.ALL) {
            Expression value = kept.get(attribute);
            if (value != null) {
                kept = kept.with(attribute, anonymous(attribute, value, vocabulary));
            }
        }
        return kept;
    }

    /** A value with OWL of the user's own could hold any text. It is widened, since doubt must not narrow an objection. */
    private static Expression anonymous(Attribute attribute, Expression value, Vocabulary vocabulary) {
        if (!isMadeOfTerms(value)) {
            return attribute.any();
        }
        return value.mapTerms(attribute.property(), (property, term) -> {
            Expression.Term resolved = vocabulary.resolve(property, term);
            boolean known = resolved.equals(Expression.Term.THING)
                    || vocabulary.hierarchy().classes().contains(resolved.name());
            return known ? resolved : UNKNOWN;
        });
    }

    private static boolean isMadeOfTerms(Expression value) {
        if (value instanceof Expression.AllOf all) {
            return all.parts().stream().allMatch(KeptObjection::isMadeOfTerms);
        } else if (value instanceof Expression.AnyOf any) {
            return any.parts().stream().allMatch(KeptObjection::isMadeOfTerms);
        } else if (value instanceof Expression.Some some) {
            return STORAGE_PROPERTIES.contains(some.property()) && isMadeOfTerms(some.filler());
        } else if (value instanceof Expression.Interval days) {
            return STORAGE_PROPERTIES.contains(days.property());
        }
        return value instanceof Expression.Term;
    }
}
