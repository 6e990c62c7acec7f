/** What a service is, what it is built from, and the HTTP server that holds the services of one process. */
@NullMarked
package licet.runtime.service;

import org.jspecify.annotations.NullMarked;
