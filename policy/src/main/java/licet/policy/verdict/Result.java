package licet.policy.verdict;

import java.util.List;
import licet.policy.model.Event;

/**
 * An event's verdict, and what is needed to reproduce it.
 *
 * @param type as the event says or, if it does not, as its recipients imply
 * @param consents the identities of the subject's versions that were in force
 * @param applicationPolicies the same for the application
 */
public record Result(
        Event event,
        Event.Type type,
        Reason reason,
        Explanation explanation,
        List<String> consents,
        List<String> applicationPolicies,
        String vocabulary,
        String reasoner,
        long checkedAt) {}
