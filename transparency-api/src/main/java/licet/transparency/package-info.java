/** Wires the service that keeps the long-term record of results. */
@NullMarked
package licet.transparency;

import org.jspecify.annotations.NullMarked;
