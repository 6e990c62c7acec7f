package licet.policy.verdict;

import licet.policy.model.Event;
import licet.policy.model.Terms;
import licet.policy.timeline.Standing;

/**
 * An event's verdict, and what is needed to reproduce it.
 *
 * @param terms the attributes that the event stated, and those that its application's policy supplied
 * @param type as the event says or, if it does not, as its recipients imply
 * @param consents the subject's versions that were in force
 * @param applicationPolicies the same for the application
 */
public record Result(
        Event event,
        Terms terms,
        Event.Type type,
        Reason reason,
        Explanation explanation,
        Standing.Versions consents,
        Standing.Versions applicationPolicies,
        String vocabulary,
        String reasoner,
        long checkedAt) {}
