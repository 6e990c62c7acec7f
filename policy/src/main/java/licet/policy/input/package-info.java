/** Reads files, request bodies and topic records in every format, as a stream of JSON records with their lines. */
@NullMarked
package licet.policy.input;

import org.jspecify.annotations.NullMarked;
