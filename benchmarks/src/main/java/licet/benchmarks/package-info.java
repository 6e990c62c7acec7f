/** Measures Licet from outside. Every target is a ratio to a baseline of the same run. */
@NullMarked
package licet.benchmarks;

import org.jspecify.annotations.NullMarked;
