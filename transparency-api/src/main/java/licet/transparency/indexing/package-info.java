/** Moves records from Kafka's topics into the indices. */
@NullMarked
package licet.transparency.indexing;

import org.jspecify.annotations.NullMarked;
