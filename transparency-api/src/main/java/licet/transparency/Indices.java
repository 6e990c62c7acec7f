package licet.transparency;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch._types.ElasticsearchException;
import co.elastic.clients.elasticsearch._types.HealthStatus;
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
import java.net.URI;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import licet.policy.json.Json;
import licet.runtime.Unavailable;
import org.apache.http.HttpHost;
import org.elasticsearch.client.RestClient;

/** This installation's indices in Elasticsearch. Their names carry the format of their documents. */
final class Indices implements AutoCloseable {
    /** A family of indices with one mapping. */
    enum Family {
        RESULTS,
        VERSIONS,
        REJECTED;

        String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    // Events outside these years share an index, so that wrong clocks cannot use up the cluster's shards.
    private static final int FIRST_YEAR = 2010;
    private static final int LAST_YEAR = 2059;

    private interface Request<T> {
        T send() throws IOException;
    }

    private final ElasticsearchClient client;
    private final String prefix;
    private final int shards;
    private volatile boolean installed;

    Indices(List<URI> urls, String prefix, int shards) {
        this.prefix = prefix;
        this.shards = shards;
        RestClient rest = RestClient.builder(urls.stream()
                        .map(url -> new HttpHost(url.getHost(), url.getPort(), url.getScheme()))
                        .toArray(HttpHost[]::new))
                .setRequestConfigCallback(
                        request -> request.setConnectTimeout(2_000).setSocketTimeout(60_000))
                .setHttpClientConfigCallback(http -> http.setMaxConnPerRoute(32).setMaxConnTotal(96))
                .build();
        client = new ElasticsearchClient(new RestClientTransport(rest, new JacksonJsonpMapper(Json.ownMapper())));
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

    BulkResponse bulk(List<BulkOperation> operations) {
        install();
        return send(() -> client.bulk(bulk -> bulk.operations(operations)));
    }

    /** Searches a family. A shard that is missing fails the search, and never shortens its answer. */
    SearchResponse<ObjectNode> search(Family family, UnaryOperator<SearchRequest.Builder> request) {
        SearchRequest built = request.apply(
                        new SearchRequest.Builder().index(stem(family) + "*").allowPartialSearchResults(false))
                .build();
        return send(() -> client.search(built, ObjectNode.class));
    }

    /** Makes every stored result searchable. */
    void refresh() {
        var outcome = send(() -> client.indices().refresh(refresh -> refresh.index(stem(Family.RESULTS) + "*")))
                .shards();
        if (outcome != null && outcome.failed().intValue() > 0) {
            throw new Unavailable("Elasticsearch did not refresh every shard");
        }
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
                    .put("codec", "best_compression");
            return new ByteArrayInputStream(Json.bytes(template));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String stem(Family family) {
        return prefix + "licet-" + family.key() + "-v1-";
    }

    private static <T> T send(Request<T> request) {
        try {
            return request.send();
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
