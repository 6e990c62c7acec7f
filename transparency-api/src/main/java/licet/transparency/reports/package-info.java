/** The report for a period, which names nobody. */
@NullMarked
package licet.transparency.reports;

import org.jspecify.annotations.NullMarked;
