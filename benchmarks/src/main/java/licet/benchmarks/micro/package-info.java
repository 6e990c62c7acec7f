/** The benchmarks of {@code benchmarks.jar}, each of which measures one part of Licet against a baseline of the same run. */
@NullMarked
package licet.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
