/** Wires the consent store, which takes consents and applications' policies and answers questions about them. */
@NullMarked
package licet.consent;

import org.jspecify.annotations.NullMarked;
