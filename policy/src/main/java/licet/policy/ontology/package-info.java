/** Reads ontology documents that nobody has vouched for, in any syntax, without opening a URL or a file. */
@NullMarked
package licet.policy.ontology;

import org.jspecify.annotations.NullMarked;
