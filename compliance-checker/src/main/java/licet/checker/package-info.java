/** Turns events into results, as a Kafka Streams application. */
@NullMarked
package licet.checker;

import org.jspecify.annotations.NullMarked;
