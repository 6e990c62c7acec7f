/** The HTTP server: routes with their roles, problem documents, health and metrics. */
@NullMarked
package licet.runtime.http;

import org.jspecify.annotations.NullMarked;
