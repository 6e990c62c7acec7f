/** The topics at which the services meet, and the formats of their records. */
@NullMarked
package licet.runtime.kafka;

import org.jspecify.annotations.NullMarked;
