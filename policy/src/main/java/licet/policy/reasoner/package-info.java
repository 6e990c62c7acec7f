/** The two reasoners, behind one interface. */
@NullMarked
package licet.policy.reasoner;

import org.jspecify.annotations.NullMarked;
