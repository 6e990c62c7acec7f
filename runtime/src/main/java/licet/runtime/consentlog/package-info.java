/** The records of the consent log, and the erasures and backup keys that follow from them. */
@NullMarked
package licet.runtime.consentlog;

import org.jspecify.annotations.NullMarked;
