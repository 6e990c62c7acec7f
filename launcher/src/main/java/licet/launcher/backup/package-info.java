/** The commands that back up, restore and reindex an installation, and the formats of a backup. */
@NullMarked
package licet.launcher.backup;

import org.jspecify.annotations.NullMarked;
