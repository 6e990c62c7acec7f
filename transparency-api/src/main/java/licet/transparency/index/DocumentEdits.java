package licet.transparency.index;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch._types.Refresh;
import co.elastic.clients.elasticsearch._types.VersionType;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.bulk.BulkOperation;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import licet.runtime.failure.Unavailable;

/** Finds, changes and deletes documents that are stored already. */
public final class DocumentEdits {
    private final ElasticsearchClient client;

    DocumentEdits(ElasticsearchClient client) {
        this.client = client;
    }

    /** Deletes the hits of a search that asked for their sequence numbers, except those that have changed since. */
    void deleteUnlessChanged(List<JsonNode> hits) {
        delete(hits.stream()
                .map(hit -> BulkOperation.of(operation -> operation.delete(
                        delete -> delete.index(hit.path("_index").asText())
                                .id(hit.path("_id").asText())
                                .routing(hit.path("_routing").textValue())
                                .ifSeqNo(hit.path("_seq_no").asLong())
                                .ifPrimaryTerm(hit.path("_primary_term").asLong()))))
                .toList());
    }

    /** Deletes documents from an index, except where it holds a later version of them. */
    public void deleteUnlessRevised(String index, List<Document> documents) {
        delete(documents.stream()
                .map(document -> BulkOperation.of(operation -> operation.delete(delete -> delete.index(index)
                        .id(document.id())
                        .routing(document.routing())
                        .versionType(VersionType.ExternalGte)
                        .version(document.version()))))
                .toList());
    }

    private void delete(List<BulkOperation> deletions) {
        if (!deletions.isEmpty()
                && Indices.send(() ->
                                client.bulk(bulk -> bulk.operations(deletions).refresh(Refresh.True)))
                        .items()
                        .stream()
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
        return !Indices.read(() -> client.search(
                        search -> search.index(pattern)
                                .allowPartialSearchResults(false)
                                .query(query)
                                .size(1)
                                .source(source -> source.fetch(false)),
                        ObjectNode.class))
                .hits()
                .hits()
                .isEmpty();
    }
}
