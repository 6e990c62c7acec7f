/** The facts that all processes of an installation share, such as heartbeats, vocabularies and revoked tokens. */
@NullMarked
package licet.runtime.registry;

import org.jspecify.annotations.NullMarked;
