/** The fast path. A use of data is saturated into trees, and a consent is evaluated on them; docs/reasoning.md gives the argument. */
@NullMarked
package licet.policy.compiled;

import org.jspecify.annotations.NullMarked;
