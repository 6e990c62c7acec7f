/** Has results judged again when a version arrives after events that it governs. */
@NullMarked
package licet.transparency.repair;

import org.jspecify.annotations.NullMarked;
