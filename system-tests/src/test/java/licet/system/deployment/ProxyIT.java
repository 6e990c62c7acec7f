package licet.system.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.launcher.serve.ServeOptions;
import licet.system.harness.Api;
import licet.system.harness.Deployment;
import licet.system.harness.Installation;
import licet.system.harness.Nginx;
import licet.system.harness.Records;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shipped routing in front of services that run apart. Every service has a dead replica all along. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProxyIT {
    private static Installation licet;
    private static Nginx proxy;
    private static String token;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Nginx.program();
        Path keys = Deployment.hosts().resolve("node-1/services");
        licet = new Installation();
        Map<String, List<Integer>> ports = new HashMap<>();
        for (String service : Stream.concat(ServeOptions.SERVICES.stream(), Stream.of("log-ingest"))
                .toList()) {
            List<Integer> replicas = ports.computeIfAbsent(service, name -> new ArrayList<>());
            Api api = licet.start(
                    service + replicas.size(),
                    "--services",
                    service,
                    "--partitions",
                    1,
                    "--tls-certificate-file",
                    keys.resolve("service.crt"),
                    "--tls-key-file",
                    keys.resolve("service.key"));
            replicas.add(api.url().getPort());
            token = api.token();
        }
        proxy = new Nginx(folder, ports);
    }

    @AfterAll
    static void stop() {
        if (proxy != null) {
            proxy.close();
        }
        if (licet != null) {
            licet.close();
        }
    }

    /** Only a process that has the route asks for a token; any other answers 404 or 405. */
    @ParameterizedTest
    @ValueSource(strings = {"ana", "a/consent", "50% a?b#c", "é/../x", "consent"})
    void everyRoute_reachesAServiceThatHasIt(String id) {
        assertThat(licet.routes).hasSizeGreaterThan(25).allSatisfy(route -> {
            String request = route.toString().replaceAll("\\{\\w+}", Api.encode(id));
            assertThat(proxy.send(request, null, "").status()).as(request).isEqualTo(401);
            assertThat(proxy.send(request + "?a=/consent", null, "").status())
                    .as(request)
                    .isEqualTo(401);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/?a=b", "/api", "/openapi.json", "/sign-in", "/health/ready"})
    void openRoute_isServed(String path) {
        assertThat(proxy.send("GET " + path, null, "").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/metrics", "/metrics/", "/metrics?a", "//metrics", "/%6detrics", "/v1/../metrics"})
    void metrics_areNotServed(String path) {
        assertThat(proxy.send("GET " + path, null, "").problem(404)).isNotEmpty();
    }

    @Test
    @Timeout(120)
    void oddSubject_arrivesUnchanged_isStreamedAtOnce_andIsInNoLog() throws IOException {
        String subject = "zelda/%2F é";
        String path = "/v1/subjects/" + Api.encode(subject);
        proxy.send(
                        "PUT " + path + "/consent",
                        token,
                        Records.consent(subject, Records.T0, "svpu:Health").toString())
                .ok();
        String event =
                Records.event("odd", subject, Records.T0 + 1, "svpu:Health").toString();

        try (Stream<String> live = proxy.send(
                        "GET /v1/events/stream?subject=" + Api.encode(subject),
                        token,
                        "",
                        HttpResponse.BodyHandlers.ofLines())
                .body()) {
            proxy.send("POST /v1/events", token, event).ok();
            assertThat(live.filter(line -> line.startsWith("data: "))
                            .findFirst()
                            .orElseThrow())
                    .contains(subject);
        }

        assertThat(proxy.send("GET " + path + "/consent", token, "").ok().toString())
                .contains(subject);
        assertThat(proxy.send("POST /v1/check", token, event)
                        .ok()
                        .findValue("hasConsent")
                        .asBoolean())
                .isTrue();
        assertThat(proxy.logs()).contains("PUT consent-store 20").doesNotContain("zelda", "subject", token);
    }

    @Test
    void largeUpload_isPassedOn() {
        String padded = Records.event("large", "bo", Records.T0 + 1, "svpu:Health") + " ".repeat(100_000) + "\n";

        assertThat(proxy.send("POST /v1/events", token, padded.repeat(100))
                        .ok()
                        .get("accepted")
                        .asInt())
                .isEqualTo(100);
    }

    @Test
    void export_comesInChunks_andWhole() {
        String events = IntStream.range(0, 1_500)
                .mapToObj(i -> Records.event("e" + i, "many", Records.T0 + 1, "svpu:Health") + "\n")
                .collect(Collectors.joining());
        proxy.send("POST /v1/events", token, events).ok();
        Api.eventually(() -> assertThat(proxy.send("GET /v1/stats?subject=many", token, "")
                        .ok()
                        .get("events")
                        .asInt())
                .isEqualTo(1_500));

        Api.Reply export = proxy.send("GET /v1/export?format=jsonl&subject=many", token, "");

        assertThat(export.headers().firstValue("Transfer-Encoding")).contains("chunked");
        assertThat(export.text().lines()).hasSize(1_500).doesNotHaveDuplicates();
    }

    @Test
    void check_tooLargeToBeKept_isPassedOn() {
        String event =
                Records.event("asked", "bo", Records.T0 + 1, "svpu:Health").toString();

        assertThat(proxy.send(
                                "POST /v1/check",
                                token,
                                Collections.nCopies(200, event).toString())
                        .ok()
                        .findValues("hasConsent"))
                .hasSize(200);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void replicaStops_anotherTakesOver_andWithNoneLeftTheClientIsToldToRetry() throws IOException {
        String event =
                Records.event("last", "cy", Records.T0 + 1, "svpu:Health").toString();
        licet.stop("log-ingest0");
        for (int i = 0; i < 6; i++) {
            assertThat(proxy.send("POST /v1/events", token, event)
                            .ok()
                            .get("accepted")
                            .asInt())
                    .isOne();
        }

        licet.stop("log-ingest1");
        Api.Reply reply = proxy.send("POST /v1/events?subjectPrefix=zelda", token, event);

        assertThat(reply.problem(503)).contains("no replica of log-ingest");
        assertThat(reply.headers().firstValue("Retry-After")).isPresent();
        assertThat(proxy.logs()).doesNotContain("zelda");
    }
}
