/** The commands that judge files and inspect vocabularies without any server. */
@NullMarked
package licet.launcher.offline;

import org.jspecify.annotations.NullMarked;
