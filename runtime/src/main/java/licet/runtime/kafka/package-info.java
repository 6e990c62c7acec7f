/** The installation's topics, and the clients that write to them and read from them. */
@NullMarked
package licet.runtime.kafka;

import org.jspecify.annotations.NullMarked;
