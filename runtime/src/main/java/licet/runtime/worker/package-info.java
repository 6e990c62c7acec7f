/** The background thread on which services run their jobs, and which health checks watch. */
@NullMarked
package licet.runtime.worker;

import org.jspecify.annotations.NullMarked;
