package licet.policy.timeline;

import java.util.List;
import java.util.Locale;
import licet.policy.model.Policy;
import licet.policy.model.Terms;
import org.jspecify.annotations.Nullable;

/**
 * What is in force for one subject, or one application, between two changes.
 *
 * @param versions the identities of the versions that make it so, withdrawals included
 */
public record Standing(Status status, List<Grant> grants, List<Objection> objections, List<String> versions) {
    public static final Standing NONE = new Standing(Status.NO_CONSENT, List.of(), List.of(), List.of());

    /** Whether any grant is in force and, if not, what happened last. */
    public enum Status {
        GRANTED,
        NO_CONSENT,
        WITHDRAWN,
        EXPIRED,
        UNREADABLE_CONSENT;

        /** Its name in JSON. */
        public String key() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** A policy in force, and the identity of the version that holds it. */
    public record Grant(String version, @Nullable String consentId, Policy policy) {}

    /** An objection in force, and the identity of the version that holds it. */
    public record Objection(String version, @Nullable String consentId, Terms terms) {}
}
