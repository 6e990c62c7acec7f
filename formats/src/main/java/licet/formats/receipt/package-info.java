/** Consent records and receipts by ISO/IEC TS 27560, in the JSON-LD of DPV's guide to that standard. */
@NullMarked
package licet.formats.receipt;

import org.jspecify.annotations.NullMarked;
