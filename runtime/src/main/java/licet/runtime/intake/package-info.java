/** Takes records in, from HTTP bodies and from the public topics, and accounts for each. */
@NullMarked
package licet.runtime.intake;

import org.jspecify.annotations.NullMarked;
