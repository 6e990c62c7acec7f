/** Reads users' records from any supported format, through the one entry point {@link licet.formats.RecordReader}. */
@NullMarked
package licet.formats;

import org.jspecify.annotations.NullMarked;
