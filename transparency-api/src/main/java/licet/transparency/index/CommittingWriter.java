package licet.transparency.index;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import licet.policy.json.Json;
import licet.runtime.ledger.Commitment;
import licet.runtime.ledger.Leaf;
import licet.runtime.ledger.LeafPosition;
import licet.runtime.ledger.Ledger;
import licet.runtime.ledger.Removal;
import licet.runtime.service.ServiceContext;
import licet.transparency.index.Indices.Family;

/**
 * Stores documents so that each is in the ledger, and each leaf of the ledger has its document or a reason for having none.
 *
 * <p>Leaves are appended before their documents are stored, and reasons before a document is overwritten. After a crash
 * the same records come again with the same salts, so a leaf that was left without its document is satisfied by its twin.
 * Safe to share between threads, but two revisions of one result must not be stored at once.
 */
public final class CommittingWriter {
    private static final int CONFLICT = 409;

    private final ServiceContext context;
    private final Indices indices;
    private final Ledger ledger;
    private final DocumentLookup lookup;

    public CommittingWriter(ServiceContext context, Indices indices, Ledger ledger) {
        this.context = context;
        this.indices = indices;
        this.ledger = ledger;
        lookup = new DocumentLookup(indices);
    }

    /** Appends the leaves that some documents have, and returns the documents to store. Doing so again adds nothing. */
    public List<Document> commit(List<Document> documents) {
        List<Leaf> leaves =
                documents.stream().map(Document::leaf).filter(Objects::nonNull).toList();
        if (leaves.isEmpty() || !ledger.isOpen()) {
            return documents;
        }
        long entry = ledger.commit(leaves);
        List<Document> committed = new ArrayList<>(documents.size());
        int leaf = 0;
        for (Document document : documents) {
            committed.add(document.leaf() == null ? document : document.at(new LeafPosition(entry, leaf++)));
        }
        return committed;
    }

    /** As {@link Indices#store}, for documents that have been committed. */
    public List<JsonNode> store(List<Document> documents) {
        List<JsonNode> outcomes = new ArrayList<>(Collections.nCopies(documents.size(), Json.object()));
        for (List<Integer> round : rounds(documents)) {
            List<JsonNode> stored =
                    storeRound(round.stream().map(documents::get).toList());
            for (int i = 0; i < round.size(); i++) {
                outcomes.set(round.get(i), stored.get(i));
            }
        }
        return outcomes;
    }

    /** First versions go together. A revision must see what it replaces, so it goes after all else with its ID. */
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

    private List<JsonNode> storeRound(List<Document> documents) {
        if (documents.get(0).version() > 1) {
            explain(documents, false);
        }
        List<JsonNode> outcomes = indices.store(documents);
        explain(
                IntStream.range(0, documents.size())
                        .filter(i -> outcomes.get(i).path("status").asInt() == CONFLICT)
                        .mapToObj(documents::get)
                        .toList(),
                true);
        return outcomes;
    }

    /** Notes what some documents are about to replace or, if they were {@code refused}, what they gave way to. */
    private void explain(List<Document> documents, boolean refused) {
        List<Document> committed = documents.stream()
                .filter(document -> document.family() != Family.REJECTED)
                .toList();
        if (committed.isEmpty() || !ledger.isOpen()) {
            return;
        }
        StoredCommitments commitments = new StoredCommitments(context, indices);
        List<Removal> removals = new ArrayList<>();
        lookup.inPlaceOf(committed, (document, found) -> {
            StoredDocument own = document.stored();
            Commitment mine = commitments.of(own);
            if (mine == null) {
                return;
            }
            if (found == null) {
                if (own.isErased(context.erasures())) {
                    removals.add(new Removal.Gone(mine, Removal.Cause.ERASED));
                }
                return;
            }
            StoredDocument other = new StoredDocument(own.family(), found.id(), found.source());
            Commitment theirs = commitments.of(other);
            boolean sameThing = other.subjects().equals(own.subjects()) && other.time() == own.time();
            if (theirs == null || theirs.equals(mine) || !sameThing) {
                return;
            }
            if (refused) {
                removals.add(new Removal.Replaced(mine, Removal.Cause.REPLAYED, theirs));
            } else if (found.version() < document.version()) {
                removals.add(new Removal.Replaced(theirs, Removal.Cause.REVISED, mine));
            }
        });
        ledger.note(removals);
    }

    /** Notes that some documents, which may have been committed, will not be stored. */
    public void abandon(List<Document> documents, Removal.Cause cause) {
        List<Removal> removals = new ArrayList<>();
        for (Document document : documents) {
            if (document.leaf() != null) {
                removals.add(new Removal.Gone(document.leaf().commitment(), cause));
            }
        }
        ledger.note(removals);
    }
}
