/** The JSON records: events, consents, application policies and results. */
@NullMarked
package licet.policy.json;

import org.jspecify.annotations.NullMarked;
