package licet.transparency.index;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import licet.ledger.Commitment;
import licet.ledger.Leaf;
import licet.ledger.LeafPosition;
import licet.ledger.Ledger;
import licet.ledger.LedgerAppender;
import licet.ledger.Removal;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.runtime.service.ServiceContext;
import licet.transparency.store.Document;
import licet.transparency.store.Family;
import licet.transparency.store.ResultStore;
import licet.transparency.store.StoredDocument;
import licet.transparency.store.WriteOutcome;

/**
 * Stores documents so that each is in the ledger, and each leaf of the ledger has its document or a reason for having none.
 *
 * <p>The ledger and the store share no transaction, so the ledger is always written first: a leaf before its document is
 * stored, and a removal before a document is overwritten. A crash in between leaves a leaf without a document. The record is
 * then delivered again and gets the same salt, so its second leaf has the same commitment, and its document accounts for both.
 *
 * <p>Safe to share between threads, but two revisions of one result must not be stored at once.
 */
public record LedgerFirstWriter(ResultStore store, LedgerAppender ledger, Secret secret, Erasures erasures) {
    public LedgerFirstWriter(ResultStore store, ServiceContext context) {
        this(store, new Ledger(context.cluster()).appender(context.clock()), context.secret(), context.erasures());
    }

    /** Appends the leaves that some documents have, and returns the documents to store. Committing those again adds nothing. */
    public List<Document> commit(List<Document> documents) {
        List<Leaf> leaves =
                documents.stream().map(Document::leaf).filter(Objects::nonNull).toList();
        if (leaves.isEmpty()) {
            return documents;
        }
        long entry = ledger.commit(leaves);
        List<Document> committed = new ArrayList<>(documents.size());
        int leaf = 0;
        for (Document document : documents) {
            committed.add(
                    document.leaf() == null
                            ? document
                            : LedgerFields.committed(document, new LeafPosition(entry, leaf++)));
        }
        return committed;
    }

    /** As {@link ResultStore#put}, for documents that have been committed. */
    public List<WriteOutcome> put(List<Document> documents) {
        WriteOutcome[] outcomes = new WriteOutcome[documents.size()];
        for (List<Integer> round : rounds(documents)) {
            List<WriteOutcome> stored =
                    putRound(round.stream().map(documents::get).toList());
            for (int i = 0; i < round.size(); i++) {
                outcomes[round.get(i)] = stored.get(i);
            }
        }
        return List.of(outcomes);
    }

    /**
     * Divides the positions of documents into requests. All first versions share the first. The ledger must be told what a
     * revision replaces, so that has to be stored by then: each revision of a document goes one request later than the last.
     */
    private static Collection<List<Integer>> rounds(List<Document> documents) {
        Map<Integer, List<Integer>> rounds = new TreeMap<>();
        Map<String, Integer> revisions = new HashMap<>();
        for (int i = 0; i < documents.size(); i++) {
            Document document = documents.get(i);
            int round = document.version() == 1 ? 0 : revisions.merge(document.id(), 1, Integer::sum);
            rounds.computeIfAbsent(round, first -> new ArrayList<>()).add(i);
        }
        return rounds.values();
    }

    private List<WriteOutcome> putRound(List<Document> documents) {
        if (documents.get(0).version() > 1) {
            noteRemovals(documents, false);
        }
        List<WriteOutcome> outcomes = store.put(documents);
        noteRemovals(
                IntStream.range(0, documents.size())
                        .filter(i -> outcomes.get(i).kind() == WriteOutcome.Kind.OUTDATED)
                        .mapToObj(documents::get)
                        .toList(),
                true);
        return outcomes;
    }

    /** Notes what some documents are about to replace or, if the store refused them as {@code outdated}, what it kept instead. */
    private void noteRemovals(List<Document> documents, boolean outdated) {
        List<Removal> removals = new ArrayList<>();
        store.lookUp(
                documents.stream()
                        .filter(document -> document.family() != Family.REJECTED)
                        .toList(),
                (document, found) -> {
                    StoredDocument own = document.stored();
                    Commitment mine = LedgerFields.commitmentIfInPlace(own, secret);
                    if (mine == null) {
                        return;
                    }
                    if (found == null) {
                        if (own.isErased(erasures)) {
                            removals.add(new Removal.Gone(mine, Removal.Cause.ERASED));
                        }
                        return;
                    }
                    Commitment theirs = LedgerFields.commitmentIfInPlace(found, secret);
                    boolean sameThing =
                            found.search().path("subject").equals(own.search().path("subject"))
                                    && found.time() == own.time();
                    if (theirs == null || theirs.equals(mine) || !sameThing) {
                        return;
                    }
                    if (outdated) {
                        removals.add(new Removal.Replaced(mine, Removal.Cause.REPLAYED, theirs));
                    } else if (found.version() < document.version()) {
                        removals.add(new Removal.Replaced(theirs, Removal.Cause.REVISED, mine));
                    }
                });
        ledger.note(removals);
    }

    /** Notes that some documents, which may have been committed, will not be stored. */
    public void abandon(List<Document> documents, Removal.Cause cause) {
        ledger.note(documents.stream()
                .map(Document::leaf)
                .filter(Objects::nonNull)
                .<Removal>map(leaf -> new Removal.Gone(leaf.commitment(), cause))
                .toList());
    }
}
