/** Violations of one kind as a case: its counts, its remedy, and what controllers have noted on it. */
@NullMarked
package licet.transparency.cases;

import org.jspecify.annotations.NullMarked;
