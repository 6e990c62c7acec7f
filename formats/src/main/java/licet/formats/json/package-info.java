/** Finds the records in a JSON input, whether they stand alone, in a list or one to a line. */
@NullMarked
package licet.formats.json;

import org.jspecify.annotations.NullMarked;
