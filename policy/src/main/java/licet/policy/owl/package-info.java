/** The bridge between Licet's expressions and the OWL API. */
@NullMarked
package licet.policy.owl;

import org.jspecify.annotations.NullMarked;
