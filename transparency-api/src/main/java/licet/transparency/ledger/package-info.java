/** The ledger as this service keeps it: its start, its routes and proofs, and the check of a whole installation. */
@NullMarked
package licet.transparency.ledger;

import org.jspecify.annotations.NullMarked;
