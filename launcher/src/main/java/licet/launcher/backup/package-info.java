/** Backups: the archive, its key file, and the copying into and out of them. */
@NullMarked
package licet.launcher.backup;

import org.jspecify.annotations.NullMarked;
