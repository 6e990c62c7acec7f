/** The installation's secret, its tokens, and OpenID Connect: everything that tells who a caller is. */
@NullMarked
package licet.runtime.auth;

import org.jspecify.annotations.NullMarked;
