package licet.transparency.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.SortOrder;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Some documents, newest first. Time and identity order them totally and never change, so paging neither skips nor
 * repeats, however many there are and whatever arrives meanwhile.
 *
 * @param next the cursor of the following page; null on the last
 */
public record Page(
        List<ObjectNode> items, long total, @Nullable String next) {
    /** The first span that is tried would hold so many pages, were the documents spread evenly. */
    private static final int SPARE = 8;

    private static final int WIDENING = 16;

    /** {@code request} gives the query and the routing. A routed search is counted only if it asks for that. */
    public static Page fetch(
            Indices indices,
            Indices.Family family,
            int limit,
            @Nullable String cursor,
            UnaryOperator<SearchRequest.Builder> request) {
        List<FieldValue> after = cursor == null ? null : position(cursor);
        UnaryOperator<SearchRequest.Builder> page = search -> {
            search.size(limit + 1)
                    .sort(sort -> sort.field(field -> field.field(Queries.TIME).order(SortOrder.Desc)))
                    .sort(sort -> sort.field(field -> field.field("identity").order(SortOrder.Desc)));
            return request.apply(after == null ? search : search.searchAfter(after));
        };
        SearchRequest asked = request.apply(new SearchRequest.Builder()).build();
        if (asked.routing() != null) {
            SearchResponse<ObjectNode> response = indices.search(family, page);
            return of(response.hits().hits(), limit, total(response));
        }
        // Sorting costs a hundred times as much as counting, so among everyone's documents only the latest span is
        // sorted.
        SearchResponse<ObjectNode> survey = indices.search(
                family,
                search -> request.apply(search)
                        .size(0)
                        .trackTotalHits(total -> total.enabled(true))
                        .aggregations("first", first -> first.min(min -> min.field(Queries.TIME)))
                        .aggregations("last", last -> last.max(max -> max.field(Queries.TIME))));
        long total = total(survey);
        if (total == 0) {
            return of(List.of(), limit, 0);
        }
        long first =
                (long) requireNonNull(survey.aggregations().get("first")).min().value();
        long last =
                (long) requireNonNull(survey.aggregations().get("last")).max().value();
        long top = after == null
                ? last
                : Math.max(first, Math.min(last, after.get(0).longValue()));
        Query query = Objects.requireNonNullElse(asked.query(), Queries.all(List.of()));
        for (long span = 1 + (long) ((last - first) * Math.min(1, (double) SPARE * limit / total));
                ;
                span *= WIDENING) {
            Long from = top - span <= first ? null : top - span;
            List<Hit<ObjectNode>> hits = indices.search(
                            family,
                            search -> page.apply(search)
                                    .query(Queries.all(List.of(query, Queries.during(from, last + 1))))
                                    .trackTotalHits(count -> count.enabled(false)))
                    .hits()
                    .hits();
            if (hits.size() > limit || from == null) {
                return of(hits, limit, total);
            }
        }
    }

    private static Page of(List<Hit<ObjectNode>> hits, int limit, long total) {
        return new Page(
                hits.stream().limit(limit).map(Page::item).toList(),
                total,
                hits.size() > limit ? cursor(hits.get(limit - 1).sort()) : null);
    }

    private static long total(SearchResponse<ObjectNode> response) {
        var total = response.hits().total();
        return total == null ? 0 : total.value();
    }

    /** A document without what is only there to be searched. */
    public static ObjectNode item(Hit<ObjectNode> hit) {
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
