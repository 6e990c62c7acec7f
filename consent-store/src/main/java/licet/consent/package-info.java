/** Owns consents and application policies: the RDF store, history, checks before use, and SPARQL. */
@NullMarked
package licet.consent;

import org.jspecify.annotations.NullMarked;
