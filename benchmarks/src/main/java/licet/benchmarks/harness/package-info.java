/** What every benchmark needs to drive Licet from outside: a temporary installation of processes, and an HTTP client. */
@NullMarked
package licet.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
