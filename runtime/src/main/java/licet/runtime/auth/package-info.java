/** The installation's secret, and the bearer tokens signed with it. */
@NullMarked
package licet.runtime.auth;

import org.jspecify.annotations.NullMarked;
