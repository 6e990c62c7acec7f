package licet.system.harness;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands before the shared Elasticsearch on loopback, and fails as a test tells it to. */
public final class ElasticsearchProxy implements AutoCloseable {
    /** Closes the connection without passing the request on. */
    public static final int DOWN = -1;

    /** Passes the request on, and closes the connection in place of the reply. */
    public static final int LOSE_REPLY = -2;

    public static final int PASS = 0;

    /** Gives one of the constants, or a status to answer with. It may block. */
    public interface Fault {
        int on(String path, byte[] body) throws InterruptedException;
    }

    /** Requests that did not pass. */
    public final AtomicInteger failures = new AtomicInteger();

    public volatile Fault fault;
    private final URI target;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public ElasticsearchProxy(URI target) throws IOException {
        this.target = target;
        mend();
        server.setExecutor(threads);
        server.createContext("/", this::relay);
        server.start();
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    public void mend() {
        fault = (path, body) -> PASS;
        failures.set(0);
    }

    private void relay(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            int outcome = fault.on(exchange.getRequestURI().getPath(), body);
            if (outcome == PASS) {
                HttpResponse<byte[]> reply = forward(exchange, body);
                for (String name : List.of("Content-Type", "X-Elastic-Product")) {
                    exchange.getResponseHeaders().put(name, reply.headers().allValues(name));
                }
                exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
                exchange.getResponseBody().write(reply.body());
                return;
            }
            if (outcome == LOSE_REPLY) {
                forward(exchange, body);
            } else if (outcome != DOWN) {
                exchange.sendResponseHeaders(outcome, -1);
            }
            failures.incrementAndGet();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private HttpResponse<byte[]> forward(HttpExchange exchange, byte[] body) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(target.resolve(exchange.getRequestURI()))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
        for (String name : List.of("Content-Type", "Accept")) {
            exchange.getRequestHeaders().getOrDefault(name, List.of()).forEach(value -> request.header(name, value));
        }
        return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
