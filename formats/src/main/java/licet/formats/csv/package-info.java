/** Reads and writes records as tables, in CSV and TSV. */
@NullMarked
package licet.formats.csv;

import org.jspecify.annotations.NullMarked;
