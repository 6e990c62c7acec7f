/** One partition's copy of the consents, on disk in RocksDB and compiled in memory. */
@NullMarked
package licet.checker.state;

import org.jspecify.annotations.NullMarked;
