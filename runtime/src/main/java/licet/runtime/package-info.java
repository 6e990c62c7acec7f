/** What every service needs. */
@NullMarked
package licet.runtime;

import org.jspecify.annotations.NullMarked;
