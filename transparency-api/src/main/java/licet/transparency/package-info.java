/** Indexes results, serves queries over them, and has those judged again that a late consent governs. */
@NullMarked
package licet.transparency;

import org.jspecify.annotations.NullMarked;
