/** Erases a subject from the indices, the consent log and the backups' keys. */
@NullMarked
package licet.transparency.erasure;

import org.jspecify.annotations.NullMarked;
