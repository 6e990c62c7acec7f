package licet.transparency.index;

import java.time.YearMonth;
import java.util.List;
import java.util.Objects;
import licet.ledger.Leaf;
import licet.ledger.Ledger;
import licet.ledger.LedgerAppender;
import licet.ledger.Removal;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.service.ServiceContext;
import licet.transparency.store.Family;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Scan;
import licet.transparency.store.Selection;
import licet.transparency.store.StoredDocument;

/** Deletes documents, and first tells the ledger why. Safe to share between threads. */
public record LedgerFirstDeleter(ResultStore store, LedgerAppender ledger, Secret secret) {
    public LedgerFirstDeleter(ResultStore store, ServiceContext context) {
        this(store, new Ledger(context.cluster()).appender(context.clock()), context.secret());
    }

    /**
     * Deletes the searchable documents that erasures cover from a family with personal data.
     *
     * @param fresh the erasures are being carried out now, so every refused record so far was in flight, whatever its time
     */
    public void erase(Family family, List<Change.Erasure> erasures, boolean fresh) {
        for (Selection covered : ErasedDocuments.covered(family, erasures, fresh)) {
            boolean more = true;
            while (more) {
                more = deleteSome(covered, Removal.Cause.ERASED);
            }
        }
    }

    /** Deletes some of a selection's searchable documents, and returns whether it found any. */
    public boolean deleteSome(Selection selection, Removal.Cause cause) {
        if (!store.has(selection)) {
            return false;
        }
        try (Scan scan = store.scan(selection)) {
            delete(scan.next(), cause);
        }
        return true;
    }

    public void delete(List<StoredDocument> documents, Removal.Cause cause) {
        note(documents, cause);
        store.delete(documents);
    }

    /** Notes that some documents are about to go, or to be left out of a copy. */
    public void note(List<StoredDocument> documents, Removal.Cause cause) {
        ledger.note(documents.stream()
                .map(document -> LedgerFields.commitmentIfInPlace(document, secret))
                .filter(Objects::nonNull)
                .<Removal>map(commitment -> new Removal.Gone(commitment, cause))
                .toList());
    }

    /** Drops a month that is past the retention period. */
    public void dropMonth(Family family, YearMonth month) {
        if (family != Family.REJECTED) {
            ledger.note(List.of(new Removal.MonthExpired(
                    family == Family.RESULTS ? Leaf.Kind.RESULT : Leaf.Kind.AUDIT,
                    Leaf.monthOf(Family.startOf(month)))));
        }
        store.dropMonth(family, month);
    }
}
