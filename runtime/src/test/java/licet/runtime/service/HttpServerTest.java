package licet.runtime.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import licet.runtime.auth.Authenticator;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Revocations;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.runtime.http.AdmissionHandler;
import licet.runtime.http.Audit;
import licet.runtime.http.AuditTrail;
import licet.runtime.http.Call;
import licet.runtime.http.Endpoint;
import licet.runtime.http.Gate;
import licet.runtime.http.Route;
import licet.runtime.http.Routes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real server on loopback, with routes that need no Kafka. Limits of time that a test does not show are an hour. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpServerTest {
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Duration SOON = Duration.ofSeconds(1);
    private static final int LONG_REPLY = 8 << 20;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final List<Socket> sockets = new ArrayList<>();
    private final Semaphore entered = new Semaphore(0);
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private volatile boolean ready = true;
    private Tokens tokens;
    private HttpServer server;

    @TempDir
    Path folder;

    private final class Routed implements Service {
        @Override
        public void addRoutes(Routes routes) {
            routes.add(route("POST", "/v1/count", false), call -> {
                entered.release();
                reply(call, Long.toString(call.body().transferTo(OutputStream.nullOutputStream())));
            });
            routes.add(route("POST", "/v1/held", false), call -> {
                entered.release();
                reply(call, released.join().toString());
            });
            routes.add(route("GET", "/v1/long", false), call -> reply(call, "x".repeat(LONG_REPLY)));
            routes.add(route("GET", "/v1/short", true), call -> reply(call, "short"));
            routes.add(
                    route("GET", "/v1/endless", true),
                    call -> call.stream("text/csv", out -> {
                        entered.release();
                        while (true) {
                            out.write(new byte[1 << 15]);
                        }
                    }));
        }

        private static Route route(String method, String path, boolean isLong) {
            return new Route(
                    method, path, Set.of(Role.values()), Audit.NONE, isLong, false, !method.equals("GET"), Set.of());
        }

        private static void reply(Call call, String text) {
            call.reply(200, "text/plain", text.getBytes(UTF_8));
        }

        @Override
        public String name() {
            return "routed";
        }

        @Override
        public void start() {}

        @Override
        public boolean isReady() {
            return ready;
        }

        @Override
        public boolean isAlive() {
            return true;
        }

        @Override
        public void close() {}
    }

    @AfterEach
    void stop() throws IOException {
        released.complete(true);
        for (Socket socket : sockets) {
            socket.close();
        }
        server.close();
    }

    @Test
    void head_givesTheStatusOfGet_onEveryKindOfRoute() throws IOException {
        start(2_048, NEVER, NEVER, NEVER);
        assertThat(send("HEAD", "/health/ready", null, 0).join().statusCode()).isEqualTo(200);
        ready = false;

        assertThat(send("HEAD", "/health/ready", null, 0).join().statusCode()).isEqualTo(503);
        assertThat(send("HEAD", "/v1/me", null, 0).join().statusCode()).isEqualTo(401);
        assertThat(send("HEAD", "/v1/me?x=1", "a", 0).join().statusCode()).isEqualTo(400);
        assertThat(send("HEAD", "/v1/count", "a", 0).join().statusCode()).isEqualTo(405);
        HttpResponse<String> endless = send("HEAD", "/v1/endless", "a", 0).join();
        assertThat(endless.statusCode()).isEqualTo(200);
        assertThat(endless.headers().firstValue("Content-Type")).hasValue("text/csv");
        assertThat(entered.availablePermits()).isZero();
    }

    @Test
    void stalledUploads_holdUpNobody_notEvenTheirOwnCaller() throws IOException {
        start(2_048, NEVER, NEVER, NEVER);
        for (int i = 0; i < 600; i++) {
            String framing = i % 2 == 0 ? "Content-Length: 5000000\r\n\r\n{" : "Transfer-Encoding: chunked\r\n\r\n";
            open("POST /v1/count", "a", framing);
        }

        assertThat(send("GET", "/health/live", null, 0).join().statusCode()).isEqualTo(200);
        assertThat(send("POST", "/v1/count", "a", 10).join().body()).isEqualTo("10");
        assertThat(send("POST", "/v1/count", "b", 5_000_000).join().body()).isEqualTo("5000000");
        assertThat(entered.availablePermits()).isEqualTo(2);
    }

    @Test
    void largeUploads_thatStallMidway_leaveRoomForOthers() throws IOException {
        start(2_048, NEVER, NEVER, NEVER);
        for (int i = 0; i < 8; i++) {
            open("POST /v1/count", "a", "Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + "x".repeat(70_000));
        }
        entered.acquireUninterruptibly(2);

        assertThat(send("POST", "/v1/count", "b", 5_000_000).join().body()).isEqualTo("5000000");
    }

    @Test
    void body_thatTrickles_gets408_whetherOrNotItsRouteHasBegun() throws IOException {
        start(2_048, SOON, NEVER, NEVER);
        for (int sent : List.of(0, 200_000)) {
            Socket socket = open("POST /v1/count", "a", "Content-Length: 5000000\r\n\r\n" + "x".repeat(sent));
            while (socket.getInputStream().available() == 0) {
                socket.getOutputStream().write('x');
                LockSupport.parkNanos(300_000_000);
            }
            assertThat(firstLine(socket)).isEqualTo("HTTP/1.1 408 Request Timeout");
        }
    }

    @Test
    void body_onASlowLink_mayTakeLongerThanItsCredit() throws IOException {
        start(2_048, Duration.ofSeconds(2), NEVER, NEVER);
        Socket socket = open("POST /v1/count", "a", "Content-Length: 120000\r\n\r\n");
        for (int i = 0; i < 60; i++) {
            socket.getOutputStream().write(new byte[2_000]);
            LockSupport.parkNanos(50_000_000);
        }

        assertThat(firstLine(socket)).isEqualTo("HTTP/1.1 200 OK");
    }

    @Test
    void caller_withMoreRequestsThanThreads_isQueued_andOthersGoFirst() throws IOException {
        start(2_048, NEVER, NEVER, NEVER);
        List<Socket> many = new ArrayList<>();
        for (int i = 0; i < 700; i++) {
            many.add(open("POST /v1/held", "a", "Content-Length: 2\r\n\r\n{}"));
        }
        entered.acquireUninterruptibly(128);

        assertThat(send("GET", "/health/live", null, 0).join().statusCode()).isEqualTo(200);
        assertThat(send("GET", "/v1/me", "b", 0).join().statusCode()).isEqualTo(200);
        assertThat(entered.availablePermits()).isZero();
        released.complete(true);
        for (Socket socket : many) {
            assertThat(firstLine(socket)).isEqualTo("HTTP/1.1 200 OK");
        }
    }

    @Test
    void request_thatGetsNoTurn_gets429() throws IOException {
        start(2_048, NEVER, NEVER, SOON);
        for (int i = 0; i < 16; i++) {
            open("POST /v1/held", "subject", "Content-Length: 0\r\n\r\n");
        }
        entered.acquireUninterruptibly(16);

        HttpResponse<String> reply = send("GET", "/v1/me", "subject", 0).join();

        assertThat(reply.statusCode()).isEqualTo(429);
        assertThat(reply.headers().firstValue("Retry-After")).hasValue("1");
        assertThat(reply.body()).contains("whole share");
    }

    @Test
    void oneToken_onManyConnections_isNeverRefused() throws IOException {
        start(2_048, NEVER, NEVER, NEVER);
        List<CompletableFuture<HttpResponse<String>>> replies = IntStream.range(0, 500)
                .mapToObj(i -> send("POST", "/v1/count", "a", i % 10 == 0 ? 300_000 : 300))
                .toList();

        for (int i = 0; i < replies.size(); i++) {
            assertThat(replies.get(i).join().body()).isEqualTo(i % 10 == 0 ? "300000" : "300");
        }
    }

    @Test
    void readers_thatDoNotRead_leaveRoomForOthers() throws IOException {
        start(2_048, NEVER, NEVER, NEVER);
        for (int i = 0; i < 40; i++) {
            open("GET /v1/endless", "a", "\r\n");
        }
        entered.acquireUninterruptibly(2);
        open("GET /v1/long", "a", "\r\n");

        assertThat(send("GET", "/v1/short", "b", 0).join().body()).isEqualTo("short");
        assertThat(send("GET", "/v1/long", "b", 0).join().body()).hasSize(LONG_REPLY);
    }

    @Test
    void smallBody_thatUnpacksToALargeOne_countsAsLarge() throws IOException {
        start(2_048, NEVER, NEVER, NEVER);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(new byte[1 << 20]);
        }
        List<CompletableFuture<HttpResponse<String>>> replies = IntStream.range(0, 120)
                .mapToObj(i -> send("POST", "/v1/held", "a", packed.toByteArray()))
                .toList();

        Object first = CompletableFuture.anyOf(replies.toArray(CompletableFuture[]::new))
                .join();

        assertThat(((HttpResponse<?>) first).body().toString()).contains("other large requests");
    }

    @Test
    void connection_whoseHeaderNeverEnds_isClosed() throws IOException {
        start(2_048, NEVER, SOON, NEVER);
        Socket socket = open("GET /health/live", null, "X-Slow: ");

        try {
            while (true) {
                socket.getOutputStream().write('x');
                LockSupport.parkNanos(100_000_000);
            }
        } catch (SocketException e) {
            assertThat(firstLine(socket)).isNull();
        }
    }

    @Test
    void connections_pastTheLimit_replaceIdleOnes_andNeverABusyOne() throws IOException {
        start(20, NEVER, NEVER, NEVER);
        Socket busy = open("POST /v1/held", "a", "Content-Length: 0\r\n\r\n");
        entered.acquireUninterruptibly();
        Socket oldest = open("GET /health/live", null, "");
        for (int i = 0; i < 100; i++) {
            open("GET /health/live", null, "");
        }

        oldest.setSoTimeout(20_000);
        assertThat(firstLine(oldest)).isNull();
        assertThat(send("GET", "/health/live", null, 0).join().statusCode()).isEqualTo(200);
        released.complete(true);
        assertThat(firstLine(busy)).isEqualTo("HTTP/1.1 200 OK");
    }

    private void start(int connections, Duration body, Duration header, Duration turn) throws IOException {
        Secret secret = Secret.create(folder.resolve("secret"));
        tokens = new Tokens(secret, Clock.systemUTC());
        Revocations none = new Revocations() {
            @Override
            public boolean contains(String tokenId) {
                return false;
            }

            @Override
            public void add(String tokenId, Instant expires) {}
        };
        server = new HttpServer(
                new Endpoint("127.0.0.1", 0, null),
                List.of(new Routed()),
                new Authenticator(tokens, null, none),
                new AuditTrail(null, secret, Clock.systemUTC()),
                new Gate(0, () -> true),
                new PrometheusMeterRegistry(PrometheusConfig.DEFAULT),
                new AdmissionHandler.Settings(connections, body, header, turn));
    }

    private String bearer(String name) {
        return "Bearer "
                + tokens.issue(new Caller(name.equals("subject") ? Role.SUBJECT : Role.APPLICATION, name), NEVER);
    }

    /** Sends the start of a request, and leaves the connection open. */
    private Socket open(String request, String caller, String rest) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        sockets.add(socket);
        String token = caller == null ? "" : "Authorization: " + bearer(caller) + "\r\n";
        socket.getOutputStream().write((request + " HTTP/1.1\r\nHost: licet\r\n" + token + rest).getBytes(UTF_8));
        return socket;
    }

    /** Null if the server has closed the connection without a reply. */
    private static String firstLine(Socket socket) throws IOException {
        try {
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        } catch (SocketException e) {
            return null;
        }
    }

    private CompletableFuture<HttpResponse<String>> send(String method, String path, String caller, int bytes) {
        return send(method, path, caller, new byte[bytes]);
    }

    private CompletableFuture<HttpResponse<String>> send(String method, String path, String caller, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        if (caller != null) {
            request.header("Authorization", bearer(caller));
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
