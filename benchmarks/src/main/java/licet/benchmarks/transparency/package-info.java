/** Measures the transparency API's queries and exports as the index grows. */
@NullMarked
package licet.benchmarks.transparency;

import org.jspecify.annotations.NullMarked;
