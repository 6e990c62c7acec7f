/** The entry point of the {@code licet} command, which lists its subcommands. */
@NullMarked
package licet.launcher;

import org.jspecify.annotations.NullMarked;
