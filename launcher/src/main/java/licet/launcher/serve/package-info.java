/** The commands that set up and run an installation, and the wiring of one process. */
@NullMarked
package licet.launcher.serve;

import org.jspecify.annotations.NullMarked;
