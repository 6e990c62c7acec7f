/** This process's copy of the consent log, as an RDF store that follows it. */
@NullMarked
package licet.consent.replica;

import org.jspecify.annotations.NullMarked;
