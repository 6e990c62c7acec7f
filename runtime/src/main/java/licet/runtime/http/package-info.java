/** How a route is declared, admitted, audited and answered. */
@NullMarked
package licet.runtime.http;

import org.jspecify.annotations.NullMarked;
