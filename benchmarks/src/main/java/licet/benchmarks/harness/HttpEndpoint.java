package licet.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import licet.policy.json.Json;
import org.apache.http.HttpEntity;
import org.apache.http.HttpHeaders;
import org.apache.http.HttpHost;
import org.apache.http.HttpResponse;
import org.apache.http.client.HttpClient;
import org.apache.http.client.ResponseHandler;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.client.utils.URIUtils;
import org.apache.http.config.RegistryBuilder;
import org.apache.http.conn.socket.ConnectionSocketFactory;
import org.apache.http.conn.socket.PlainConnectionSocketFactory;
import org.apache.http.conn.ssl.SSLConnectionSocketFactory;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.apache.http.util.EntityUtils;
import org.jspecify.annotations.Nullable;

/**
 * A Licet or Elasticsearch server, as the benchmarks call it over HTTP. Any status from 300 up is an {@link IOException}.
 *
 * <p>The load shares its cores with the servers, so this uses Apache's minimal client. That client blocks on the caller's
 * thread, which costs less than the hand-overs between threads in the JDK's client. It also never retries, redirects or
 * asks for compression, so one timed call is exactly one request. Threads may share an instance.
 */
public final class HttpEndpoint {
    public static final String JSON = "application/json";
    public static final String JSON_LINES = "application/x-ndjson";

    /** This exceeds the threads of any benchmark, so that none waits for a connection. */
    private static final int MAX_CONNECTIONS = 256;

    private static final int BATCH_BYTES = 4 << 20;
    private static final int QUOTED_BYTES = 400;
    private static final byte[] NO_BODY = {};
    private static final RequestConfig TIMEOUTS = RequestConfig.custom()
            .setConnectTimeout(10_000)
            .setSocketTimeout(300_000)
            .build();

    /** The server answered 429 or 503, so it may accept the same request later. */
    public static final class ServerBusy extends IOException {
        ServerBusy(String message) {
            super(message);
        }
    }

    private final URI url;
    private final HttpHost host;
    private final @Nullable String authorization;
    private final HttpClient client;

    /** A server that is called without credentials. */
    public HttpEndpoint(URI url) {
        this(url, null, null);
    }

    /**
     * A server that may need credentials.
     *
     * @param authorization the value of the {@code Authorization} header, or null to send none
     * @param tls what to trust over HTTPS, or null for the JVM's defaults
     */
    public HttpEndpoint(URI url, @Nullable String authorization, @Nullable SSLContext tls) {
        this(pooledClient(tls), url, authorization);
    }

    private HttpEndpoint(HttpClient client, URI url, @Nullable String authorization) {
        this.client = client;
        this.url = url;
        this.authorization = authorization;
        host = URIUtils.extractHost(url);
    }

    private static HttpClient pooledClient(@Nullable SSLContext tls) {
        PoolingHttpClientConnectionManager pool =
                new PoolingHttpClientConnectionManager(RegistryBuilder.<ConnectionSocketFactory>create()
                        .register("http", PlainConnectionSocketFactory.getSocketFactory())
                        .register(
                                "https",
                                tls == null
                                        ? SSLConnectionSocketFactory.getSystemSocketFactory()
                                        : new SSLConnectionSocketFactory(tls))
                        .build());
        pool.setMaxTotal(MAX_CONNECTIONS);
        pool.setDefaultMaxPerRoute(MAX_CONNECTIONS);
        return HttpClients.createMinimal(pool);
    }

    public URI url() {
        return url;
    }

    /** The same server, called with a bearer token over the same pool of connections. */
    public HttpEndpoint as(String token) {
        return new HttpEndpoint(client, url, "Bearer " + token);
    }

    public byte[] get(String path) throws IOException {
        return send("GET", path, JSON, NO_BODY);
    }

    public byte[] post(String path, byte[] json) throws IOException {
        return send("POST", path, JSON, json);
    }

    public JsonNode json(String path) throws IOException {
        return Json.parseOwn(get(path));
    }

    public JsonNode json(String method, String path, String body) throws IOException {
        return Json.parseOwn(send(method, path, JSON, body.getBytes(UTF_8)));
    }

    /** Returns the whole reply. An empty body is sent as none. */
    public byte[] send(String method, String path, String type, byte[] body) throws IOException {
        return exchange(method, path, type, body, HttpEndpoint::bytes);
    }

    /** Counts the matching lines of a reply as they arrive, since an export may be larger than the heap. */
    public long countLines(String method, String path, byte[] json, Predicate<String> matching) throws IOException {
        return exchange(method, path, JSON, json, response -> {
            try (BufferedReader lines = new BufferedReader(
                    new InputStreamReader(response.getEntity().getContent(), UTF_8))) {
                return lines.lines().filter(matching).count();
            }
        });
    }

    /** Posts JSON Lines to Licet, and fails unless it accepts the given number of records. */
    public void store(String path, byte[] lines, int records) throws IOException {
        JsonNode reply = Json.parseOwn(send("POST", path, JSON_LINES, lines));
        if (reply.path("accepted").asInt() != records) {
            throw new IOException(path + " refused a record: " + reply.at("/rejected/0"));
        }
    }

    /** Stores the records numbered from 0 in batches, and tells {@code progress} after each batch how many are stored. */
    public void storeAll(String path, int count, IntFunction<byte[]> records, IntConsumer progress) throws IOException {
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        int stored = 0;
        for (int number = 0; number < count; number++) {
            batch.writeBytes(records.apply(number));
            batch.write('\n');
            if (batch.size() > BATCH_BYTES || number == count - 1) {
                store(path, batch.toByteArray(), number + 1 - stored);
                stored = number + 1;
                batch.reset();
                progress.accept(stored);
            }
        }
    }

    /** The sum of those series of a Prometheus metric that have all the given labels, each written as {@code name="value"}. */
    public double metric(String name, String... labels) throws IOException {
        return new String(get("/metrics"), UTF_8)
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .filter(line -> Arrays.stream(labels).allMatch(line::contains))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    private <T> T exchange(String method, String path, String type, byte[] body, ResponseHandler<T> reader)
            throws IOException {
        RequestBuilder request =
                RequestBuilder.create(method).setUri(path).setConfig(TIMEOUTS).addHeader(HttpHeaders.ACCEPT, "*/*");
        if (authorization != null) {
            request.addHeader(HttpHeaders.AUTHORIZATION, authorization);
        }
        if (body.length > 0) {
            request.addHeader(HttpHeaders.CONTENT_TYPE, type).setEntity(new ByteArrayEntity(body));
        }
        return client.execute(host, request.build(), response -> {
            int status = response.getStatusLine().getStatusCode();
            if (status >= 300) {
                byte[] reply = bytes(response);
                String message = method + " " + path + " was answered " + status + ": "
                        + new String(reply, 0, Math.min(reply.length, QUOTED_BYTES), UTF_8);
                throw status == 429 || status == 503 ? new ServerBusy(message) : new IOException(message);
            }
            return reader.handleResponse(response);
        });
    }

    private static byte[] bytes(HttpResponse response) throws IOException {
        HttpEntity entity = response.getEntity();
        return entity == null ? NO_BODY : EntityUtils.toByteArray(entity);
    }
}
