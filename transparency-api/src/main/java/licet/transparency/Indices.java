package licet.transparency;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch.ElasticsearchAsyncClient;
import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch._types.ElasticsearchException;
import co.elastic.clients.elasticsearch._types.HealthStatus;
import co.elastic.clients.elasticsearch._types.Time;
import co.elastic.clients.elasticsearch.core.BulkResponse;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import co.elastic.clients.elasticsearch.core.bulk.BulkOperation;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.transport.rest_client.RestClientTransport;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.Unavailable;
import org.elasticsearch.client.ResponseException;
import org.elasticsearch.client.RestClient;
import org.jspecify.annotations.Nullable;

/** This installation's indices in Elasticsearch. Their names carry the format of their documents. */
final class Indices implements AutoCloseable {
    /** A family of indices with one mapping. */
    enum Family {
        RESULTS,
        VERSIONS,
        REJECTED,
        AUDIT;

        String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    // Events outside these years share an index, so that wrong clocks cannot use up the cluster's shards.
    private static final int FIRST_YEAR = 2010;
    private static final int LAST_YEAR = 2059;

    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Time VIEW_LIFE = Time.of(time -> time.time("10m"));

    private interface Request<T> {
        T send() throws IOException;
    }

    private final ElasticsearchClient client;
    private final ElasticsearchAsyncClient concurrent;
    private final String prefix;
    private final int shards;
    private volatile boolean installed;

    Indices(ElasticsearchSettings elasticsearch, String prefix, int shards) {
        this.prefix = prefix;
        this.shards = shards;
        RestClient rest = elasticsearch.connect(PATIENCE);
        client = new ElasticsearchClient(new RestClientTransport(rest, new JacksonJsonpMapper(Json.ownMapper())));
        concurrent = new ElasticsearchAsyncClient(client._transport());
    }

    /** The index of a document. It follows from the document alone, so one that is sent again meets itself. */
    String name(Family family, long time) {
        if (family == Family.VERSIONS) {
            return stem(family) + "all";
        }
        YearMonth month = YearMonth.from(Instant.ofEpochMilli(time).atOffset(ZoneOffset.UTC));
        return stem(family) + (month.getYear() < FIRST_YEAR || month.getYear() > LAST_YEAR ? "other" : month);
    }

    /** Whether every shard can be searched, and new indices will get their mappings. */
    boolean isReady() {
        try {
            install();
            return send(() -> client.cluster()
                                    .health(health ->
                                            health.index(prefix + "licet-*").timeout(time -> time.time("1s"))))
                            .status()
                    != HealthStatus.Red;
        } catch (Unavailable e) {
            return false;
        }
    }

    /**
     * Sends operations, each of which may fail by itself.
     *
     * @throws Refusal if Elasticsearch will never take them in one request
     */
    BulkResponse bulk(List<BulkOperation> operations) {
        install();
        try {
            return send(() -> client.bulk(bulk -> bulk.operations(operations)));
        } catch (Unavailable e) {
            if (answered(e, 413)) {
                throw new Refusal("the request is too large");
            }
            if (e.getCause() instanceof ElasticsearchException refused
                    && "action_request_validation_exception"
                            .equals(refused.error().type())) {
                throw new Refusal(String.valueOf(refused.error().reason()));
            }
            throw e;
        }
    }

    /** Searches a family. A shard that is missing fails the search, and never shortens its answer. */
    SearchResponse<ObjectNode> search(Family family, UnaryOperator<SearchRequest.Builder> request) {
        SearchRequest built = build(family, request);
        return read(() -> client.search(built, ObjectNode.class));
    }

    /** Starts a {@link #search}, and waits for the answer only when it is wanted. */
    Supplier<SearchResponse<ObjectNode>> startSearch(Family family, UnaryOperator<SearchRequest.Builder> request) {
        var answer = concurrent.search(build(family, request), ObjectNode.class);
        return () -> {
            try {
                return Unavailable.await(answer, PATIENCE, "Elasticsearch does not answer");
            } catch (Unavailable e) {
                // That waits out a shard that is starting, and names any other cause.
                return search(family, request);
            }
        };
    }

    /** Fixes a view of the results as they are now, for {@link #searchView}. It lapses if it is not used. */
    String openView(@Nullable String routing) {
        return read(() -> client.openPointInTime(view ->
                        view.index(stem(Family.RESULTS) + "*").routing(routing).keepAlive(VIEW_LIFE)))
                .id();
    }

    SearchResponse<ObjectNode> searchView(String view, UnaryOperator<SearchRequest.Builder> request) {
        SearchRequest built = request.apply(new SearchRequest.Builder()
                        .pit(pit -> pit.id(view).keepAlive(VIEW_LIFE))
                        .allowPartialSearchResults(false))
                .build();
        return read(() -> client.search(built, ObjectNode.class));
    }

    /** Does not wait, since the view lapses anyway. */
    void closeView(String view) {
        var unused = concurrent.closePointInTime(close -> close.id(view));
    }

    /** The family's monthly indices that exist. */
    Map<YearMonth, String> months(Family family) {
        return send(() -> client.indices().resolveIndex(resolve -> resolve.name(stem(family) + "*"))).indices().stream()
                .map(index -> index.name())
                .filter(name -> name.substring(stem(family).length()).matches("\\d{4}-(0[1-9]|1[0-2])"))
                .collect(Collectors.toMap(
                        name -> YearMonth.parse(name.substring(stem(family).length())), name -> name));
    }

    /** Deletes an index, unless it is gone already. */
    void drop(String index) {
        send(() -> client.indices().delete(delete -> delete.index(index).ignoreUnavailable(true)));
    }

    /** Makes every stored result searchable. */
    void refresh() {
        refresh(List.of(stem(Family.RESULTS) + "*"));
    }

    /** Makes every change to an index with personal data searchable. */
    void refreshAll() {
        refresh(personal());
    }

    /** Rewrites the files that hold deleted documents. Returns whether none is left; Elasticsearch holds on to some for a while. */
    boolean expunge() {
        send(() -> client.indices().flush(flush -> flush.index(personal())));
        send(() -> client.indices()
                .forcemerge(merge ->
                        merge.index(personal()).onlyExpungeDeletes(true).flush(true)));
        refreshAll();
        var total = send(() ->
                        client.indices().stats(stats -> stats.index(personal()).metric("docs")))
                .all()
                .total();
        Long deleted =
                total == null || total.docs() == null ? null : total.docs().deleted();
        return deleted == null || deleted == 0;
    }

    private List<String> personal() {
        return Stream.of(Family.RESULTS, Family.VERSIONS, Family.REJECTED)
                .map(family -> stem(family) + "*")
                .toList();
    }

    private void refresh(List<String> patterns) {
        var outcome = send(() -> client.indices().refresh(refresh -> refresh.index(patterns)))
                .shards();
        if (outcome != null && outcome.failed().intValue() > 0) {
            throw new Unavailable("Elasticsearch did not refresh every shard");
        }
    }

    private SearchRequest build(Family family, UnaryOperator<SearchRequest.Builder> request) {
        return request.apply(
                        new SearchRequest.Builder().index(stem(family) + "*").allowPartialSearchResults(false))
                .build();
    }

    private synchronized void install() {
        if (installed) {
            return;
        }
        for (Family family : Family.values()) {
            send(() -> client.indices()
                    .putIndexTemplate(template -> template.withJson(template(family))
                            .name(stem(family) + "template")
                            .indexPatterns(stem(family) + "*")));
        }
        installed = true;
    }

    private InputStream template(Family family) {
        try (InputStream in = requireNonNull(Indices.class.getResourceAsStream(family.key() + "-mappings.json"))) {
            ObjectNode template = Json.object();
            template.putObject("template")
                    .<ObjectNode>set("mappings", Json.parse(in.readAllBytes()))
                    .putObject("settings")
                    .put("number_of_shards", family == Family.RESULTS ? shards : 1)
                    .put("auto_expand_replicas", "0-1")
                    .put("refresh_interval", "1s")
                    .put("merge.policy.expunge_deletes_allowed", 0)
                    .put("codec", "best_compression");
            return new ByteArrayInputStream(Json.bytes(template));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String stem(Family family) {
        return prefix + "licet-" + family.key() + "-v1-";
    }

    /** A new index cannot be read until its shards have started, which takes a moment at the start of every month. */
    private static <T> T read(Request<T> request) {
        for (Duration pause = Duration.ofMillis(50); ; pause = pause.multipliedBy(2)) {
            try {
                return send(request);
            } catch (Unavailable e) {
                if (!answered(e, 503) || pause.toSeconds() >= 2) {
                    throw e;
                }
                LockSupport.parkNanos(pause.toNanos());
            }
        }
    }

    private static boolean answered(Unavailable failure, int status) {
        return failure.getCause() instanceof ResponseException reply
                && reply.getResponse().getStatusLine().getStatusCode() == status;
    }

    private static <T> T send(Request<T> request) {
        try {
            return request.send();
        } catch (ResponseException e) {
            throw new Unavailable(
                    "Elasticsearch answers " + e.getResponse().getStatusLine().getStatusCode(), e);
        } catch (IOException e) {
            throw new Unavailable("Elasticsearch does not answer", e);
        } catch (ElasticsearchException e) {
            throw new Unavailable(
                    "Elasticsearch answers " + e.status() + ", " + e.error().type(), e);
        }
    }

    @Override
    public void close() {
        try {
            client.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
