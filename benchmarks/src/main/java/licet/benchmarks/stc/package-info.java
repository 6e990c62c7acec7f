/** The driver behind {@code licet bench}, which defines and measures STC-bench's tasks and Licet's own targets. */
@NullMarked
package licet.benchmarks.stc;

import org.jspecify.annotations.NullMarked;
