/** Work on whole indices: retention, reindexing, and reading and loading them for backups. */
@NullMarked
package licet.transparency.maintenance;

import org.jspecify.annotations.NullMarked;
