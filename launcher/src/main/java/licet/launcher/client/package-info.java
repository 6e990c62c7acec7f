/** The commands that talk to a running installation over HTTP. */
@NullMarked
package licet.launcher.client;

import org.jspecify.annotations.NullMarked;
