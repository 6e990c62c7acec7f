/** Streams new results to clients as they are judged. */
@NullMarked
package licet.transparency.live;

import org.jspecify.annotations.NullMarked;
