package licet.transparency.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Some documents, newest first. Time and identity order them totally and never change, so paging neither skips nor
 * repeats, however many there are and whatever arrives meanwhile. A page ends at its limit, or before the document that
 * would take it past {@link Hits#PAGE_BYTES}.
 *
 * @param next the cursor of the following page; null on the last
 */
public record Page(
        List<ObjectNode> items, long total, @Nullable String next) {
    /**
     * The documents to page through.
     *
     * @param routing null unless they are those of one subject
     * @param counted whether the total is wanted
     */
    public record Selection(
            Indices.Family family, Query query, @Nullable String routing, boolean counted) {}

    /** The first span that is tried would hold so many pages, were the documents spread evenly. */
    private static final int SPARE = 8;

    private static final int WIDENING = 16;

    /** A page of more bytes than this is large. */
    private static final int ORDINARY_BYTES = 1 << 20;

    /** Up to this limit, a subject's page is first asked for in one request, on the guess that it is not large. */
    private static final int ORDINARY_LIMIT = 100;

    /** The positions and sizes of a page's documents, and of one more if there is one. */
    private record Outline(List<JsonNode> sizes, long total) {}

    public static Page fetch(Indices indices, Selection selection, int limit, @Nullable String cursor) {
        return fetch(indices, selection, limit, cursor, () -> {});
    }

    /** {@code beforeLarge} is run before a page is read that may be large. */
    public static Page fetch(
            Indices indices, Selection selection, int limit, @Nullable String cursor, Runnable beforeLarge) {
        JsonNode after = cursor == null ? null : position(cursor);
        if (selection.routing() != null && limit <= ORDINARY_LIMIT) {
            Page page = ifOrdinary(indices, selection, limit, after);
            if (page != null) {
                return page;
            }
        }
        Outline outline = selection.routing() != null
                ? outlineOfOne(indices, selection, limit, after)
                : outlineOfAll(indices, selection, limit, after);
        if (outline.sizes.isEmpty()) {
            return new Page(List.of(), outline.total, null);
        }
        if (Hits.fitting(outline.sizes, ORDINARY_BYTES) < Math.min(limit, outline.sizes.size())) {
            beforeLarge.run();
        }
        return fill(indices, selection, limit, after, outline);
    }

    /** Reads only small documents, and counts the others. Null if there are any. */
    private static @Nullable Page ifOrdinary(
            Indices indices, Selection selection, int limit, @Nullable JsonNode after) {
        ObjectNode search = search(selection.query(), after).put("track_total_hits", selection.counted());
        ObjectNode small = search.putObject("post_filter");
        small.putObject("range").putObject(Documents.BYTES).put("lte", ORDINARY_BYTES / (limit + 1));
        search.withObject("/aggs/others/filter/bool").set("must_not", small);
        Hits hits = Hits.read(indices, path(indices, selection), search, limit + 1);
        if (!hits.whole() || hits.rest().at("/aggregations/others/doc_count").asLong() > 0) {
            return null;
        }
        return new Page(
                hits.list().stream().limit(limit).map(Page::item).toList(),
                total(hits),
                hits.list().size() > limit ? cursor(hits.list().get(limit - 1).path("sort")) : null);
    }

    private static Outline outlineOfOne(Indices indices, Selection selection, int limit, @Nullable JsonNode after) {
        ObjectNode search = search(selection.query(), after).put("track_total_hits", selection.counted());
        Hits sizes = Hits.sizes(indices, path(indices, selection), search, limit + 1);
        return new Outline(sizes.list(), total(sizes));
    }

    /**
     * Sorting costs a hundred times as much as counting, so among everyone's documents only the latest span is sorted. The
     * first and last time of a whole family cost nothing to find, so a span at its end is tried first. Those of a selection
     * take a pass over it.
     */
    private static Outline outlineOfAll(Indices indices, Selection selection, int limit, @Nullable JsonNode after) {
        List<JsonNode> replies = Counting.askAll(
                indices,
                List.of(
                        new Counting(selection.family(), selection.query()),
                        bounds(selection.family(), Query.of(query -> query.matchAll(all -> all)))));
        long total = Counting.total(replies.get(0));
        if (total == 0) {
            return new Outline(List.of(), 0);
        }
        List<JsonNode> sizes = latest(indices, selection, limit, after, replies.get(1), total, false);
        if (sizes == null) {
            JsonNode own = bounds(selection.family(), selection.query()).ask(indices);
            sizes = requireNonNull(latest(indices, selection, limit, after, own, total, true));
        }
        return new Outline(sizes, total);
    }

    private static Counting bounds(Indices.Family family, Query query) {
        return new Counting(family, query)
                .with("first", Counting.of("min", Queries.TIME))
                .with("last", Counting.of("max", Queries.TIME));
    }

    /** Null if the first span has less than a page, and is not to be widened. */
    private static @Nullable List<JsonNode> latest(
            Indices indices,
            Selection selection,
            int limit,
            @Nullable JsonNode after,
            JsonNode bounds,
            long total,
            boolean widening) {
        long first = Counting.value(bounds, "first");
        long last = Counting.value(bounds, "last");
        long top = after == null
                ? last
                : Math.max(first, Math.min(last, after.path(0).asLong()));
        for (long span = 1 + (long) ((last - first) * Math.min(1, (double) SPARE * limit / total));
                ;
                span *= WIDENING) {
            Long from = top - span <= first ? null : top - span;
            Query within = Queries.all(List.of(selection.query(), Queries.during(from, last + 1)));
            List<JsonNode> sizes = Hits.sizes(indices, path(indices, selection), search(within, after), limit + 1)
                    .list();
            if (sizes.size() > limit || from == null) {
                return sizes;
            } else if (!widening) {
                return null;
            }
        }
    }

    /** Documents may have come and gone since the outline was made, so the cursor follows from those that are read. */
    private static Page fill(
            Indices indices, Selection selection, int limit, @Nullable JsonNode after, Outline outline) {
        List<JsonNode> wanted = outline.sizes.subList(0, Math.min(limit, outline.sizes.size()));
        JsonNode end = wanted.get(wanted.size() - 1).path("sort");
        Query within = Queries.all(List.of(
                selection.query(),
                Queries.during(end.path(0).asLong(), wanted.get(0).at("/sort/0").asLong() + 1)));
        List<ObjectNode> items = new ArrayList<>();
        JsonNode position = after;
        long room = Hits.PAGE_BYTES;
        boolean exhausted = false;
        for (int count = Math.max(1, Hits.fitting(wanted, room));
                count > 0 && !exhausted;
                count = Hits.fitting(wanted.subList(items.size(), wanted.size()), room)) {
            Hits hits = Hits.read(indices, path(indices, selection), search(within, position), count);
            for (JsonNode hit : hits.list()) {
                items.add(item(hit));
                position = hit.path("sort");
            }
            exhausted = hits.whole() && hits.list().size() < count;
            room = hits.whole() ? room - hits.bytes() : 0;
        }
        JsonNode reached = items.isEmpty() ? end : requireNonNull(position);
        boolean more =
                outline.sizes.size() > limit || !(exhausted || cursor(reached).equals(cursor(end)));
        return new Page(items, outline.total, more ? cursor(reached) : null);
    }

    private static ObjectNode search(Query query, @Nullable JsonNode after) {
        ObjectNode search =
                Json.object().putRawValue("query", Queries.json(query)).put("track_total_hits", false);
        ArrayNode sort = search.putArray("sort");
        sort.addObject().put(Queries.TIME, "desc");
        sort.addObject().put("identity", "desc");
        return after == null ? search : search.set("search_after", after);
    }

    private static String path(Indices indices, Selection selection) {
        return "/" + indices.stem(selection.family()) + "*/_search?allow_partial_search_results=false"
                + (selection.routing() == null ? "" : "&routing=" + selection.routing());
    }

    private static long total(Hits hits) {
        return hits.rest().at("/total/value").asLong();
    }

    /** A document without what is only there to be searched. */
    private static ObjectNode item(JsonNode hit) {
        return ((ObjectNode) hit.path("_source")).without(Documents.SEARCH);
    }

    private static String cursor(JsonNode position) {
        String text = position.path(0).asLong() + " " + position.path(1).asText();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }

    private static JsonNode position(String cursor) {
        try {
            String[] parts = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(" ", 2);
            return Json.object().arrayNode().add(Long.parseLong(parts[0])).add(parts[1]);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new Refusal("cursor", Refusal.quote(cursor) + " is not the \"next\" of a page");
        }
    }
}
