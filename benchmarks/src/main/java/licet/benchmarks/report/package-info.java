/** The results of an STC-bench run as JSON, CSV, HTML and plots, which need no server and know nothing of how they were measured. */
@NullMarked
package licet.benchmarks.report;

import org.jspecify.annotations.NullMarked;
