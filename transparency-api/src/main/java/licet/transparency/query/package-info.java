/** The routes that list and count what is stored, and their filters. */
@NullMarked
package licet.transparency.query;

import org.jspecify.annotations.NullMarked;
