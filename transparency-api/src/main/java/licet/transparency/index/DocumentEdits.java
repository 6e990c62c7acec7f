package licet.transparency.index;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch._types.Refresh;
import co.elastic.clients.elasticsearch._types.VersionType;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.bulk.BulkOperation;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import licet.runtime.failure.Unavailable;

/** Finds, changes and deletes documents that are stored already. */
public final class DocumentEdits {
    private static final int DELETIONS = 1_000;

    private final ElasticsearchClient client;

    DocumentEdits(ElasticsearchClient client) {
        this.client = client;
    }

    /** Deletes the searchable documents that a query selects. The embedded server lacks the module for {@code _delete_by_query}. */
    public void deleteAll(String pattern, Query query) {
        boolean more = true;
        while (more) {
            more = deleteSome(pattern, query);
        }
    }

    /** One round of {@link #deleteAll}. Returns whether it found any. */
    public boolean deleteSome(String pattern, Query query) {
        List<BulkOperation> deletions = find(pattern, query, DELETIONS).stream()
                .map(hit -> BulkOperation.of(operation -> operation.delete(
                        delete -> delete.index(hit.index()).id(hit.id()).routing(hit.routing()))))
                .toList();
        if (!deletions.isEmpty()
                && Indices.send(() ->
                                client.bulk(bulk -> bulk.operations(deletions).refresh(Refresh.True)))
                        .errors()) {
            throw new Unavailable("Elasticsearch did not delete every document that it was asked to");
        }
        return !deletions.isEmpty();
    }

    /** Deletes documents from an index, except where it holds a later version of them. */
    public void deleteUnlessRevised(String index, List<Document> documents) {
        List<BulkOperation> deletions = documents.stream()
                .map(document -> BulkOperation.of(operation -> operation.delete(delete -> delete.index(index)
                        .id(document.id())
                        .routing(document.routing())
                        .versionType(VersionType.ExternalGte)
                        .version(document.version()))))
                .toList();
        if (Indices.send(() -> client.bulk(bulk -> bulk.operations(deletions).refresh(Refresh.True))).items().stream()
                .anyMatch(item -> item.error() != null && item.status() != 409)) {
            throw new Unavailable("Elasticsearch did not delete every document that it was asked to");
        }
    }

    /** Replaces members of documents, by their IDs. Unlike storing them again, this cannot bring back one that has been erased. */
    public void update(String index, String routing, Map<String, ObjectNode> members) {
        List<BulkOperation> updates = members.entrySet().stream()
                .map(document -> BulkOperation.of(operation -> operation.update(update -> update.index(index)
                        .id(document.getKey())
                        .routing(routing)
                        .action(action -> action.doc(document.getValue())))))
                .toList();
        if (!updates.isEmpty()
                && Indices.send(() -> client.bulk(bulk -> bulk.operations(updates))).items().stream()
                        .anyMatch(item -> item.error() != null && item.status() != 404)) {
            throw new Unavailable("Elasticsearch did not update every document that it was asked to");
        }
    }

    /** Whether a query selects any searchable document. */
    public boolean has(String pattern, Query query) {
        return !find(pattern, query, 1).isEmpty();
    }

    private List<Hit<ObjectNode>> find(String pattern, Query query, int limit) {
        return Indices.read(() -> client.search(
                        search -> search.index(pattern)
                                .allowPartialSearchResults(false)
                                .query(query)
                                .size(limit)
                                .source(source -> source.fetch(false)),
                        ObjectNode.class))
                .hits()
                .hits();
    }
}
