/** What the readers of all formats share: the user's options, an input's bytes and text, and the limits on them. */
@NullMarked
package licet.formats.input;

import org.jspecify.annotations.NullMarked;
