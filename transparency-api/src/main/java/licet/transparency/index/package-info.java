/** The indices in Elasticsearch, the documents in them, and the client that reaches them. */
@NullMarked
package licet.transparency.index;

import org.jspecify.annotations.NullMarked;
