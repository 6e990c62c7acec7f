/** Tells other systems of changes: the feed that they poll, and the webhooks that are sent to them. */
@NullMarked
package licet.consent.notifications;

import org.jspecify.annotations.NullMarked;
