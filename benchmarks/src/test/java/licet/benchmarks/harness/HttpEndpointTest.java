package licet.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpEndpointTest {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<Integer> clientPorts = new CopyOnWriteArrayList<>();

    HttpEndpointTest() throws IOException {}

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void requests_ofSeveralCallers_shareOneConnection() throws IOException {
        HttpEndpoint endpoint = answering(200, body -> "{}");

        endpoint.get("/a*?b=c,d");
        endpoint.as("token").json("DELETE", "/scroll", "{}");

        assertThat(requests).containsExactly("GET /a*?b=c,d null", "DELETE /scroll Bearer token");
        assertThat(clientPorts).containsOnly(clientPorts.get(0));
    }

    @ParameterizedTest
    @CsvSource({"429, true", "503, true", "400, false", "302, false"})
    void refusal_isReportedWithoutARetry(int status, boolean busy) {
        HttpEndpoint endpoint = answering(status, body -> "why");

        assertThatThrownBy(() -> endpoint.get("/a"))
                .hasMessage("GET /a was answered " + status + ": why")
                .isExactlyInstanceOf(busy ? HttpEndpoint.ServerBusy.class : IOException.class);
        assertThat(requests).hasSize(1);
    }

    @Test
    void storeAll_sendsEveryRecord_inBatches() throws IOException {
        HttpEndpoint endpoint =
                answering(200, body -> "{\"accepted\":" + body.lines().count() + "}");
        List<Integer> stored = new ArrayList<>();

        endpoint.storeAll("/a", 6, number -> "x".repeat(1 << 20).getBytes(UTF_8), stored::add);

        assertThat(stored).containsExactly(4, 6);
    }

    @Test
    void store_ofARecordThatIsRefused_fails() {
        HttpEndpoint endpoint = answering(200, body -> "{\"accepted\":0,\"rejected\":[\"why\"]}");

        assertThatThrownBy(() -> endpoint.store("/a", "{}".getBytes(UTF_8), 1)).hasMessageContaining("why");
    }

    @Test
    void metric_addsUpTheSeriesWithItsNameAndLabels() throws IOException {
        HttpEndpoint endpoint = answering(
                200,
                body -> "# TYPE gets counter\ngets{result=\"hit\"} 3.0\ngets{result=\"miss\"} 1.0\ngets_more 9.0\n");

        assertThat(endpoint.metric("gets")).isEqualTo(4);
        assertThat(endpoint.metric("gets", "result=\"hit\"")).isEqualTo(3);
    }

    private HttpEndpoint answering(int status, UnaryOperator<String> reply) {
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().getFirst("Authorization"));
                clientPorts.add(exchange.getRemoteAddress().getPort());
                byte[] bytes = reply.apply(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                        .getBytes(UTF_8);
                exchange.sendResponseHeaders(status, bytes.length);
                exchange.getResponseBody().write(bytes);
            }
        });
        server.start();
        return new HttpEndpoint(
                URI.create("http://localhost:" + server.getAddress().getPort()));
    }
}
