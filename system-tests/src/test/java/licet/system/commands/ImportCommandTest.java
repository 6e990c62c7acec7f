package licet.system.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import licet.launcher.options.ProgressLine;
import licet.policy.json.Json;
import licet.system.harness.CommandRun;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportCommandTest {
    @TempDir
    Path folder;

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Queue<Integer> failures = new ConcurrentLinkedQueue<>();
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void import_threeFiles_sendsPoliciesBeforeEvents() throws IOException {
        CommandRun run = send(
                "--events",
                file("e", "{\"userID\": \"ana\"}"),
                "--consents",
                file("c", "[{\"userID\": \"ana\"}]"),
                "--applications",
                file("a", "{\"process\": \"coach\"}"),
                "--time-zone",
                "+01:00");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(requests)
                .containsExactly(
                        "/v1/applications?timeZone=%2B01%3A00 1",
                        "/v1/consents?timeZone=%2B01%3A00 1", "/v1/events?timeZone=%2B01%3A00 1");
        assertThat(run.results())
                .extracting(counts -> counts.get("accepted").asInt())
                .containsExactly(1, 1, 1);
    }

    @Test
    void import_refusals_nameTheFilesLines() throws IOException {
        Path events = file("e", "userID,data\n\n" + "ana,health\n".repeat(2_100) + "short\nbad,health\nodd,health\n");
        CommandRun run = send("--events", events);

        assertThat(run.status()).isEqualTo(2);
        assertThat(requests).containsExactly("/v1/events 2000", "/v1/events 102");
        assertThat(run.err())
                .contains(
                        events + ":2103: the row has 1 cell",
                        events + ":2104: no good",
                        events + ":2105: warning: strange")
                .contains(events + ": 2101 accepted, 2 refused");
    }

    @Test
    void import_batchWithNothingAcceptable_goesOn() throws IOException {
        CommandRun run = send(
                "--consents", file("c", "\n{\"userID\": \"bad\"}"), "--events", file("e", "{\"userID\": \"ana\"}"));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("c:2: no good", "e: 1 accepted, 0 refused");
    }

    @Test
    void import_largeRecords_makeSmallBatches() throws IOException {
        send(
                "--consents",
                file("c", ("{\"userID\": \"ana\", \"evidence\": \"" + "x".repeat(1_000_000) + "\"}\n").repeat(5)));

        assertThat(requests).containsExactly("/v1/consents 4", "/v1/consents 1");
    }

    @Test
    void import_busyInstallation_sendsAgain() throws IOException {
        failures.addAll(List.of(503, 429));

        assertThat(send("--events", file("e", "{\"userID\": \"ana\"}")).status())
                .isZero();
        assertThat(requests).containsExactly("/v1/events 1", "/v1/events 1", "/v1/events 1");
    }

    @Test
    void import_failure_saysWhereItStopped() throws IOException {
        failures.add(403);
        CommandRun run = send(
                "--consents", file("c", "\n{\"userID\": \"ana\"}"), "--events", file("e", "{\"userID\": \"ana\"}"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("answered 403: not now; check --token", "c: stopped at line 2, with 0 accepted");
        assertThat(requests).hasSize(1);
    }

    @Test
    void import_missingFileOrToken_sendsNothing() throws IOException {
        Path consents = file("c", "{\"userID\": \"ana\"}");

        assertThat(send("--consents", consents, "--events", folder.resolve("absent"))
                        .err())
                .contains("absent: no such file");
        assertThat(CommandRun.licet("import", "--url", url(), "--consents", consents)
                        .err())
                .contains("give a token with --token or LICET_TOKEN");
        assertThat(send().err()).contains("name a file");
        assertThat(requests).isEmpty();
    }

    @Test
    void import_dryRun_showsTheColumnsAndSendsNothing() throws IOException {
        CommandRun run =
                send("--dry-run", "--events", file("e", "Who;Data\nana;helth\n"), "--event-column", "userID=Who");

        assertThat(run.out()).isEqualTo("{\"userID\":\"ana\",\"data\":\"helth\"}\n");
        assertThat(run.err())
                .contains("format: CSV", "column \"Who\": userID", "e:2: warning: data:", "1 to import, 0 refused");
        assertThat(requests).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void progress_drawsOnlyOnATerminal(boolean terminal) throws IOException {
        StringWriter err = new StringWriter();
        try (InputStream in = new ProgressLine(new PrintWriter(err), terminal)
                .track(new ByteArrayInputStream(new byte[5_000]), "events", 5_000)) {
            assertThat(in.readAllBytes()).hasSize(5_000);
        }
        assertThat(err.toString()).matches(terminal ? "(?s).*events 100%.*" : "");
    }

    private CommandRun send(Object... args) {
        return CommandRun.with(
                Map.of("LICET_TOKEN", "secret"),
                Stream.concat(Stream.of("import", "--url", url()), Stream.of(args))
                        .toArray());
    }

    private String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    private Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    /** Refuses the subject "bad", and warns of "odd". */
    private void answer(HttpExchange exchange) throws IOException {
        List<String> records = new String(exchange.getRequestBody().readAllBytes(), UTF_8)
                .lines()
                .toList();
        requests.add(exchange.getRequestURI() + " " + records.size());
        Integer failure = "Bearer secret".equals(exchange.getRequestHeaders().getFirst("Authorization"))
                ? failures.poll()
                : Integer.valueOf(401);
        ObjectNode reply = Json.object().put("detail", "not now");
        for (int i = 0; i < records.size(); i++) {
            if (records.get(i).contains("\"bad\"")) {
                reply.withArrayProperty("rejected")
                        .addObject()
                        .put("line", i + 1)
                        .put("reason", "no good");
            } else if (records.get(i).contains("\"odd\"")) {
                reply.withArrayProperty("warnings")
                        .addObject()
                        .put("line", i + 1)
                        .put("warning", "strange");
            }
        }
        int accepted = records.size() - reply.path("rejected").size();
        exchange.getResponseHeaders().add("Retry-After", "0");
        exchange.sendResponseHeaders(failure != null ? failure : accepted > 0 ? 200 : 400, 0);
        exchange.getResponseBody().write(Json.bytes(reply.put("accepted", accepted)));
        exchange.close();
    }

    @Test
    void dryRun_onABannersExport_suggestsOptionsThatReadIt(@TempDir Path own) throws IOException {
        Path banner = Files.writeString(
                own.resolve("banner.csv"),
                "visitor_id,consent_time,analytics,marketing,country\nv1,2024-03-01T10:00Z,true,false,BE\n");
        CommandRun first = CommandRun.licet("import", "--dry-run", "--consents", banner);
        assertThat(first.status()).isEqualTo(2);
        String options = first.err().replaceFirst("(?s).*what people were asked: ([^\n]*).*", "$1");

        CommandRun second = CommandRun.licet(
                Stream.concat(Stream.of("import", "--dry-run", "--consents", banner), Stream.of(options.split(" ")))
                        .toArray());
        assertThat(second.status()).as(second.err()).isZero();
        assertThat(second.results())
                .extracting(version -> version.at("/withdraws/0/purpose").asText("grants") + " "
                        + version.path("consentID").asText())
                .containsExactly("svpu:Marketing ", "grants svpu:Develop");
    }
}
