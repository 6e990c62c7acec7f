/** Measures one subsumption check with JMH. */
@NullMarked
package licet.benchmarks.reasoner;

import org.jspecify.annotations.NullMarked;
