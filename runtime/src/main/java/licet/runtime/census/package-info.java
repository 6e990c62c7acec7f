/** A short row for each subject, from which a question about everybody is answered without reading their histories. */
@NullMarked
package licet.runtime.census;

import org.jspecify.annotations.NullMarked;
