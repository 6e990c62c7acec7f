package licet.policy.timeline;

import java.util.List;
import licet.policy.model.Terms;

/** The one question about a history that takes a vocabulary to answer. */
@FunctionalInterface
public interface Containment {
    /** Whether a policy lies wholly inside the union of the scopes that a record withdraws. */
    boolean isInside(Terms policy, List<Terms> scopes);
}
