/** Temporary files for what a command cannot hold in memory. */
@NullMarked
package licet.runtime.scratch;

import org.jspecify.annotations.NullMarked;
