/** The commands that write generated consents and events. */
@NullMarked
package licet.launcher.generate;

import org.jspecify.annotations.NullMarked;
