package licet.transparency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.SortOrder;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Some documents, newest first. Time and identity order them totally and never change, so paging neither skips nor
 * repeats, however many there are and whatever arrives meanwhile.
 *
 * @param next the cursor of the following page; null on the last
 */
record Page(List<ObjectNode> items, long total, @Nullable String next) {
    /** {@code request} gives the query, and says whether to count. */
    static Page fetch(
            Indices indices,
            Indices.Family family,
            int limit,
            @Nullable String cursor,
            UnaryOperator<SearchRequest.Builder> request) {
        SearchResponse<ObjectNode> response = indices.search(family, search -> {
            search.size(limit + 1)
                    .sort(sort -> sort.field(field -> field.field(Queries.TIME).order(SortOrder.Desc)))
                    .sort(sort -> sort.field(field -> field.field("identity").order(SortOrder.Desc)));
            return request.apply(cursor == null ? search : search.searchAfter(position(cursor)));
        });
        List<Hit<ObjectNode>> hits = response.hits().hits();
        List<ObjectNode> items = hits.stream().limit(limit).map(Page::item).toList();
        var total = response.hits().total();
        return new Page(
                items,
                total == null ? 0 : total.value(),
                hits.size() > limit ? cursor(hits.get(limit - 1).sort()) : null);
    }

    /** A document without what is only there to be searched. */
    static ObjectNode item(Hit<ObjectNode> hit) {
        return requireNonNull(hit.source()).without(Documents.SEARCH);
    }

    private static String cursor(List<FieldValue> position) {
        String text = position.get(0).longValue() + " " + position.get(1).stringValue();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }

    private static List<FieldValue> position(String cursor) {
        try {
            String[] parts = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(" ", 2);
            return List.of(FieldValue.of(Long.parseLong(parts[0])), FieldValue.of(parts[1]));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new Refusal("cursor", Refusal.quote(cursor) + " is not the \"next\" of a page");
        }
    }
}
