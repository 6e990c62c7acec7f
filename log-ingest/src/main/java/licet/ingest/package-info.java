/** Accepts, validates and partitions events. */
@NullMarked
package licet.ingest;

import org.jspecify.annotations.NullMarked;
