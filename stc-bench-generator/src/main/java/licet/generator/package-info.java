/** Generates consents and events from a seed, for {@code licet generate}, the demo and the benchmarks. */
@NullMarked
package licet.generator;

import org.jspecify.annotations.NullMarked;
