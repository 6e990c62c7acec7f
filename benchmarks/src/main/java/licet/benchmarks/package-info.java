/** Holds only {@link licet.benchmarks.Pace}, the waiting that the benchmarks share with {@code licet generate}. */
@NullMarked
package licet.benchmarks;

import org.jspecify.annotations.NullMarked;
