/** Policies, events and consent versions as immutable values. */
@NullMarked
package licet.policy.model;

import org.jspecify.annotations.NullMarked;
