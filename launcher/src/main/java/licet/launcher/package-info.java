/** The {@code licet} command. */
@NullMarked
package licet.launcher;

import org.jspecify.annotations.NullMarked;
