/** What several commands share: their options, the files that those name, and the exit statuses. */
@NullMarked
package licet.launcher.options;

import org.jspecify.annotations.NullMarked;
