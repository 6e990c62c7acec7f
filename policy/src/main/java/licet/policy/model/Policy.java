package licet.policy.model;

import org.jspecify.annotations.Nullable;

/**
 * One alternative of a consent or of an application's policy.
 *
 * @param condition what lets the legal basis cover special data
 * @param notes the writer's {@code _id} and {@code explanation}, as a canonical JSON object
 */
public record Policy(
        Terms terms,
        @Nullable LegalBasis legalBasis,
        @Nullable SpecialCondition condition,
        @Nullable String notes) {
    public static Policy of(Terms terms) {
        return new Policy(terms, null, null, null);
    }

    /** As {@link Expression#size}. */
    public int size() {
        return terms.size() + (notes == null ? 0 : notes.length());
    }

    /** Roughly the bytes of memory that it takes. */
    public int weight() {
        return terms.weight() + (notes == null ? 0 : notes.length());
    }
}
