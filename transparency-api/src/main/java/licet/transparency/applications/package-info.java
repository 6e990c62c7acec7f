/** What applications declare beside what they do: the Article 30 record, the preview of a policy, and a subject's summary. */
@NullMarked
package licet.transparency.applications;

import org.jspecify.annotations.NullMarked;
