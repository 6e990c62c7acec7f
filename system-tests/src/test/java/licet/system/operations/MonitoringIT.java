package licet.system.operations;

import static licet.system.harness.Records.T0;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import licet.policy.json.Json;
import licet.runtime.worker.Worker;
import licet.system.harness.Api;
import licet.system.harness.CertificateAuthority;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.LicetProcess;
import licet.system.harness.Records;
import licet.system.harness.Tool;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** Metrics, the files that use them, health and {@code licet status}, on a node that serves HTTPS. */
class MonitoringIT {
    private static final Path FILES = LicetProcess.ROOT.resolve("deploy/monitoring");
    private static final Pattern METRIC = Pattern.compile("\\b((?:licet|jvm|process|cache)_\\w+)(?:\\{([^}]*)})?");
    private static final Pattern GROUPING = Pattern.compile("\\b(?:by|on) \\(([^)]*)\\)");
    private static final String PERSON = "ana-4b8e";

    /** What Prometheus adds to every series. */
    private static final Set<String> TARGET_LABELS = Set.of("job", "instance");

    private static Installation licet;
    private static Api api;
    private static Path authority;
    private static Path identity;

    @BeforeAll
    static void start() throws IOException {
        licet = new Installation();
        authority = CertificateAuthority.TRUSTED.saveIn(licet.folder);
        identity = licet.folder.resolve("server.pem");
        renew(CertificateAuthority.inDays(90));
        api = licet.start("all", "--partitions", 1, "--tls-certificate-file", identity, "--tls-key-file", identity);
        api.post("/v1/consents", Records.consent(PERSON, T0, "svpu:Health").toString())
                .ok();
        api.post(
                        "/v1/events",
                        List.of(
                                Records.event("e", PERSON, T0 + 1, "svpu:Health")
                                        .toString(),
                                "{}"))
                .ok();
        api.get("/v1/subjects/" + PERSON + "/consent").ok();
        api.awaitSettled(1);
    }

    @AfterAll
    static void stop() {
        licet.close();
    }

    @Test
    void alertsDashboardAndManual_useOnlyWhatIsExported() throws IOException {
        List<String> queries = new ArrayList<>(
                Json.parse(Files.readString(FILES.resolve("dashboard.json"))).findValuesAsText("expr"));
        Object rules = new Yaml().load(Files.readString(FILES.resolve("alerts.yml")));
        queries.addAll(Json.MAPPER.<JsonNode>valueToTree(rules).findValuesAsText("expr"));
        queries.add(Files.readString(LicetProcess.ROOT.resolve("docs/monitoring.md"))
                .replaceAll("(?s).*## Metrics", ""));
        assertThat(queries).hasSizeGreaterThan(40);

        Api.eventually(() -> {
            List<String> series = api.get("/metrics").text().lines().toList();
            assertThat(queries).allSatisfy(query -> assertExported(query, series));
        });
    }

    private static void assertExported(String query, List<String> series) {
        List<String> grouped = GROUPING.matcher(query)
                .results()
                .flatMap(labels -> Stream.of(labels.group(1).split(", ")))
                .filter(label -> !TARGET_LABELS.contains(label))
                .map(label -> label + "=")
                .toList();
        StringBuilder used = new StringBuilder();
        METRIC.matcher(query).results().forEach(metric -> {
            List<String> wanted = Stream.of(
                            Objects.toString(metric.group(2), "").split(","))
                    .filter(label -> !label.startsWith("job="))
                    .map(label -> label.replaceFirst("(=~|!=).*", "="))
                    .toList();
            List<String> found = series.stream()
                    .filter(line -> line.split("[{ ]", 2)[0].equals(metric.group(1)))
                    .filter(line -> wanted.stream().allMatch(line::contains))
                    .toList();
            assertThat(found).as(metric.group()).isNotEmpty();
            used.append(found);
        });
        grouped.forEach(label -> assertThat(used).contains(label));
    }

    @Test
    void promtool_parsesTheDashboard_andSeesEveryAlertFire() throws IOException {
        Tool promtool = Tool.named("promtool");
        Path cases = LicetProcess.ROOT.resolve("system-tests/src/test/resources/alert-tests.yml");
        assertThat(promtool.output("test", "rules", cases)).contains("SUCCESS");
        assertThat(Pattern.compile("alert: (\\w+)")
                        .matcher(Files.readString(FILES.resolve("alerts.yml")))
                        .results())
                .isNotEmpty()
                .allSatisfy(alert -> assertThat(cases).content().contains("alertname: " + alert.group(1) + "\n"));

        ObjectNode file = Json.object();
        ArrayNode rules =
                file.putArray("groups").addObject().put("name", "dashboard").putArray("rules");
        for (String query :
                Json.parse(Files.readString(FILES.resolve("dashboard.json"))).findValuesAsText("expr")) {
            rules.addObject()
                    .put("record", "query" + rules.size())
                    .put("expr", query.replace("$__rate_interval", "1m"));
        }
        assertThat(promtool.output(
                        "check", "rules", Files.writeString(licet.folder.resolve("dashboard.yml"), file.toString())))
                .contains(rules.size() + " rules found");
    }

    @Test
    void metrics_countRequestsByPattern_andNameNobody() {
        assertThat(
                        api.metric(
                                "licet_http_requests_seconds_count{method=\"GET\",route=\"/v1/subjects/{subject}/consent\",status=\"200\"}"))
                .isEqualTo(1);
        assertThat(api.get("/metrics").text()).doesNotContain(PERSON);
    }

    @Test
    void status_ofAWholeInstallation_isHealthy() {
        Api.eventually(() -> {
            CommandRun run = status("--ca-file", authority);
            assertThat(run.out())
                    .containsPattern(":" + api.url().getPort()
                            + " +ready .* log-ingest,consent-store,compliance-checker,transparency-api")
                    .containsPattern("compliance-checker +policy-log +0 +- +21d")
                    .contains("Kafka: brokers 1", "Elasticsearch: green", "Healthy.");
            assertThat(run.status()).isZero();
        });
    }

    @Test
    void status_withoutAChecker_showsTheLagAndItsAge() throws IOException {
        try (Installation partial = new Installation()) {
            Api ingest = partial.start("ingest", "--services", "log-ingest", "--partitions", 1);
            ingest.post(
                            "/v1/events",
                            Records.event("waits", PERSON, T0, "svpu:Health").toString())
                    .ok();
            Api.eventually(() -> {
                CommandRun run = CommandRun.licet("status", "--url", ingest.url(), "--token", ingest.token());
                assertThat(run.out())
                        .containsPattern("compliance-checker +policy-log +1 +\\d+s ")
                        .contains("no instance runs compliance-checker");
                assertThat(run.status()).isEqualTo(1);
            });
            assertThat(ingest.metric("licet_lag_records{group=\"compliance-checker\""))
                    .isEqualTo(1);
            assertThat(ingest.metric("licet_lag_age_seconds{group=\"compliance-checker\""))
                    .isPositive();
        }
    }

    @Test
    void client_thatDoesNotTrustTheServer_namesTheOption() {
        CommandRun run = status();
        assertThat(run.err()).hasLineCount(1).contains("has a certificate that is not trusted", "--ca-file");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void certificate_thatIsRenewed_isServedWithoutARestart() throws IOException {
        Instant expiry = CertificateAuthority.inDays(200);
        renew(expiry);
        Api.eventually(() ->
                assertThat(api.metric("licet_certificate_expiry_seconds")).isEqualTo((double) expiry.getEpochSecond()));
        try (SSLSocket socket = (SSLSocket) CertificateAuthority.TRUSTED
                .trust()
                .getSocketFactory()
                .createSocket(api.url().getHost(), api.url().getPort())) {
            assertThat(((X509Certificate) socket.getSession().getPeerCertificates()[0]).getNotAfter())
                    .isEqualTo(expiry);
        }
    }

    @Test
    void liveness_withADeadWorker_fails() {
        try (Worker worker = new Worker("doomed", self -> {
            throw new StackOverflowError("on purpose");
        })) {
            worker.start();
            Api.eventually(() -> assertThat(api.get("/health/live").status()).isEqualTo(503));
            assertThat(api.get("/health/ready").json().at("/services/doomed").asText())
                    .isEqualTo("down");
        }
        assertThat(api.get("/health/live").status()).isEqualTo(200);
    }

    private static void renew(Instant expiry) throws IOException {
        CertificateAuthority.Identity renewed = CertificateAuthority.TRUSTED.issue(expiry);
        Files.move(
                Files.writeString(licet.folder.resolve("draft.pem"), renewed.certificate() + renewed.key()),
                identity,
                StandardCopyOption.ATOMIC_MOVE);
    }

    private static CommandRun status(Object... more) {
        return CommandRun.licet(
                Stream.concat(Stream.of("status", "--url", api.url(), "--token", api.token()), Stream.of(more))
                        .toArray());
    }
}
