package licet.migrations;

import java.util.List;
import licet.transparency.index.BulkLoader;
import licet.transparency.index.Documents;
import licet.transparency.index.LedgerFirstWriter;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Selection;
import licet.transparency.store.StoredDocument;

/**
 * Works out again whom the refused records are about that were indexed under earlier rules. During a rolling upgrade the last
 * release still adds such records, so this also runs before each erasure and retention. Any number of instances may do so at once.
 */
public final class Reattribution {
    private static final Selection OUTDATED = Family.REJECTED.where(
            Condition.not(Condition.is(Field.ATTRIBUTION, Integer.toString(Documents.ATTRIBUTION))));

    private final LedgerFirstWriter writer;
    private final Documents documents;

    public Reattribution(LedgerFirstWriter writer, Documents documents) {
        this.writer = writer;
        this.documents = documents;
    }

    /** Returns once every searchable record follows the present rules. If all do, that takes one search. */
    public synchronized void run() {
        ResultStore store = writer.store();
        if (!store.has(OUTDATED)) {
            return;
        }
        BulkLoader loading = BulkLoader.of(writer);
        store.forEach(OUTDATED, found -> {
            StoredDocument stored = documents.current(found);
            if (stored.isErased(writer.erasures())) {
                // An earlier erasure has missed it.
                store.delete(List.of(found));
            } else {
                loading.add(stored.toStore(Documents.ATTRIBUTION, null));
            }
        });
        loading.flush();
        store.refresh(List.of(Family.REJECTED));
    }
}
