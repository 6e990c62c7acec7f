/** The routes that hand out results, or everything about one subject, as a file. */
@NullMarked
package licet.transparency.export;

import org.jspecify.annotations.NullMarked;
