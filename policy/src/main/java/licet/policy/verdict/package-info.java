/** Turns an event, a consent and an application's policy into a result with its explanation. */
@NullMarked
package licet.policy.verdict;

import org.jspecify.annotations.NullMarked;
