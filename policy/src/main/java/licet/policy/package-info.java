/** The policy language as a plain library. {@link licet.policy.Engine} is the way in. */
@NullMarked
package licet.policy;

import org.jspecify.annotations.NullMarked;
