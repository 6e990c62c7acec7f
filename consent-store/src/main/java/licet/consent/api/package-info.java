/** The ways into and out of the consent store: its routes, and the topic {@code full-policies}. */
@NullMarked
package licet.consent.api;

import org.jspecify.annotations.NullMarked;
