/** Certificates and keys in PEM files, and why a handshake failed. */
@NullMarked
package licet.runtime.tls;

import org.jspecify.annotations.NullMarked;
