/** Reads and writes records as RDF, in Turtle and JSON-LD, and reads OWL policy documents as records. */
@NullMarked
package licet.formats.rdf;

import org.jspecify.annotations.NullMarked;
