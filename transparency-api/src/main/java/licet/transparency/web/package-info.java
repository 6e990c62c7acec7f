/** The web pages for controllers and subjects. They are static files that call the API as any client does. */
@NullMarked
package licet.transparency.web;

import org.jspecify.annotations.NullMarked;
