/** The two failures that every layer reports: a server is away, or a later release stored something. */
@NullMarked
package licet.runtime.failure;

import org.jspecify.annotations.NullMarked;
