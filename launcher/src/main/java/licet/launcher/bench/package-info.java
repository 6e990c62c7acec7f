/** The command that runs STC-bench, and the baselines that it needs from this module. */
@NullMarked
package licet.launcher.bench;

import org.jspecify.annotations.NullMarked;
