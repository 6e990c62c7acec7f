/** The driver of STC-bench: its tasks, their measurement from outside the product, and the report. */
@NullMarked
package licet.benchmarks.stc;

import org.jspecify.annotations.NullMarked;
