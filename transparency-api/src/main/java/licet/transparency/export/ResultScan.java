package licet.transparency.export;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import licet.transparency.index.Indices;
import licet.transparency.index.Page;
import licet.transparency.query.Filter;

/**
 * Reads all that a filter selects, as it was at one moment. It goes in the order of storage: a {@link Page} by time
 * must sort all the rest, and unpacks a compressed block for each result.
 */
final class ResultScan implements AutoCloseable {
    private static final int BATCH = 1_000;

    private final Indices indices;
    private final Filter filter;
    private String view;
    private List<FieldValue> position = List.of();
    private boolean ended;

    ResultScan(Indices indices, Filter filter) {
        this.indices = indices;
        this.filter = filter;
        view = indices.openView(filter.routing());
    }

    /** Empty after the last result. */
    List<ObjectNode> next() {
        if (ended) {
            return List.of();
        }
        SearchResponse<ObjectNode> response = indices.searchView(view, search -> {
            search.size(BATCH)
                    .query(filter.results())
                    .trackTotalHits(total -> total.enabled(false))
                    .sort(sort -> sort.field(field -> field.field("_doc")));
            return position.isEmpty() ? search : search.searchAfter(position);
        });
        view = Objects.requireNonNullElse(response.pitId(), view);
        List<Hit<ObjectNode>> hits = response.hits().hits();
        ended = hits.size() < BATCH;
        if (!ended) {
            position = hits.get(BATCH - 1).sort();
        }
        return hits.stream().map(Page::item).toList();
    }

    @Override
    public void close() {
        indices.closeView(view);
    }
}
