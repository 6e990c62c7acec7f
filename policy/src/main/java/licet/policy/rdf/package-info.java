/** The RDF model of consents, application policies and events, in SPECIAL's terms. docs/rdf.md describes it. */
@NullMarked
package licet.policy.rdf;

import org.jspecify.annotations.NullMarked;
