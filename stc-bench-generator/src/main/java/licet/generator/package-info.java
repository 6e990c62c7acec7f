/** Generates consents and events, from a seed. */
@NullMarked
package licet.generator;

import org.jspecify.annotations.NullMarked;
