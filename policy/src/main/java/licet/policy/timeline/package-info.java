/** Folds versions into what is in force at each time. */
@NullMarked
package licet.policy.timeline;

import org.jspecify.annotations.NullMarked;
