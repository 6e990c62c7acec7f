package licet.transparency.index;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import licet.policy.json.Json;
import licet.runtime.consentlog.Change;
import licet.runtime.ledger.Leaf;
import licet.runtime.ledger.Ledger;
import licet.runtime.ledger.Removal;
import licet.runtime.service.ServiceContext;
import licet.transparency.index.Indices.Family;

/** Deletes documents, and first tells the ledger why. Safe to share between threads. */
public final class NotedDeletions {
    private static final int DELETIONS = 1_000;

    private final ServiceContext context;
    private final Indices indices;
    private final Ledger ledger;

    public NotedDeletions(ServiceContext context, Indices indices, Ledger ledger) {
        this.context = context;
        this.indices = indices;
        this.ledger = ledger;
    }

    /**
     * Deletes what erasures cover from some indices of a family with personal data.
     *
     * @param fresh the erasures are being carried out now, so every refused record so far was in flight, whatever its time
     */
    public void erase(Family family, String pattern, List<Change.Erasure> erasures, boolean fresh) {
        for (Query covered : ErasedDocuments.covered(family, erasures, fresh)) {
            boolean more = true;
            while (more) {
                more = deleteSome(family, pattern, covered, Removal.Cause.ERASED);
            }
        }
    }

    /** Deletes some of the searchable documents that a query selects, and returns whether it found any. The embedded server lacks {@code _delete_by_query}. */
    public boolean deleteSome(Family family, String pattern, Query query, Removal.Cause cause) {
        String path = "/" + pattern + "/_search?allow_partial_search_results=false";
        ObjectNode search =
                Json.object().putRawValue("query", Queries.json(query)).put("track_total_hits", false);
        search.putArray("sort").add("_doc");
        List<JsonNode> sizes = Hits.sizes(indices, path, search, DELETIONS).list();
        if (sizes.isEmpty()) {
            return false;
        }
        boolean committed = family != Family.REJECTED;
        int count = committed ? Math.max(1, Hits.fitting(sizes, Hits.PAGE_BYTES)) : DELETIONS;
        List<JsonNode> hits = Hits.read(
                        indices, path, search.put("seq_no_primary_term", true).put("_source", committed), count)
                .list();
        if (committed) {
            note(
                    hits.stream()
                            .map(hit -> new StoredDocument(
                                    family, hit.path("_id").asText(), (ObjectNode) hit.path("_source")))
                            .toList(),
                    cause);
        }
        indices.edits().deleteUnlessChanged(hits);
        return true;
    }

    /** Notes that some documents are about to go, or to be left out of a copy. */
    public void note(List<StoredDocument> documents, Removal.Cause cause) {
        StoredCommitments commitments = new StoredCommitments(context, indices);
        ledger.note(documents.stream()
                .map(commitments::of)
                .filter(Objects::nonNull)
                .<Removal>map(commitment -> new Removal.Gone(commitment, cause))
                .toList());
    }

    /** Deletes the index of a month that is past the retention period. */
    public void dropMonth(Family family, long start, String index) {
        if (family != Family.REJECTED) {
            ledger.note(List.of(new Removal.MonthExpired(
                    family == Family.RESULTS ? Leaf.Kind.RESULT : Leaf.Kind.AUDIT, Leaf.monthOf(start))));
        }
        indices.drop(index);
    }
}
