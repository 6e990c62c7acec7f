package licet.system.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.Records.T0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.management.ObjectName;
import licet.launcher.Main;
import licet.launcher.serve.Platform;
import licet.launcher.serve.ServeOptions;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.system.harness.Api;
import licet.system.harness.CertificateAuthority;
import licet.system.harness.CommandRun;
import licet.system.harness.LicetProcess;
import licet.system.harness.Records;
import licet.system.harness.SecuredElasticsearch;
import licet.system.harness.SecuredKafka;
import licet.system.harness.Topics;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Licet on three brokers with SASL_SSL and a node with TLS and passwords. Kafka's tests run while that node starts. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SecuredIT {
    private static final String PREFIX = "safe-";
    private static final String KAFKA_PASSWORD = "kafka,pass=7f3a";
    private static final String INDEX_PASSWORD = "index pass:9c1e";
    private static final String WRONG_PASSWORD = "wrong-5d2b";

    @TempDir
    static Path folder;

    private static SecuredKafka kafka;
    private static SecuredElasticsearch elasticsearch;
    private static CertificateAuthority.Identity identity;
    private static Tokens tokens;
    private static Path trusted;
    private static Path stranger;

    @BeforeAll
    static void start() throws IOException {
        identity = CertificateAuthority.TRUSTED.issue(CertificateAuthority.inDays(90));
        trusted = CertificateAuthority.TRUSTED.saveIn(folder);
        stranger = new CertificateAuthority("stranger").saveIn(folder);
        tokens = new Tokens(Secret.create(folder.resolve("licet.secret")), Clock.systemUTC());
        elasticsearch = new SecuredElasticsearch(
                folder.resolve("elasticsearch"), identity.certificate(), identity.key(), INDEX_PASSWORD, PREFIX);
        kafka = new SecuredKafka(folder.resolve("kafka"), identity.certificate(), identity.key());
        kafka.run(1);
        kafka.admit("licet", KAFKA_PASSWORD, PREFIX);
        kafka.run(2);
    }

    @AfterAll
    static void stop() throws IOException {
        try {
            elasticsearch.close();
        } finally {
            kafka.close();
        }
    }

    @Test
    @Order(1)
    void kafka_thatRefuses_isExplained() throws IOException {
        assertThat(refusal(Map.of("--kafka-settings-file", kafkaSettings(WRONG_PASSWORD, trusted))))
                .contains("refuses the credentials", "sasl.jaas.config");
        assertThat(refusal(Map.of("--kafka-settings-file", kafkaSettings(KAFKA_PASSWORD, stranger))))
                .contains("has a certificate that is not trusted", "ssl.truststore.location");
        assertThat(refusal(Map.of("--kafka", kafka.servers().replace("127.0.0.1", "localhost"))))
                .contains("has a certificate for another host name");
        assertThat(refusal(
                        Map.of("--kafka-settings-file", kafkaSettings(KAFKA_PASSWORD, folder.resolve("absent.crt")))))
                .contains("absent.crt", "no such file");
        assertThat(refusal(Map.of("--prefix", "theirs-"))).contains("does not allow", "theirs-");
    }

    @Test
    @Order(2)
    void writes_needTwoOfThreeCopies_andResumeAfterAnOutage() throws Exception {
        Map<String, Object> impatient = Map.of("--kafka-setting", "request.timeout.ms=2000\ndelivery.timeout.ms=3000");
        try (Platform platform = platform(impatient)) {
            FutureTask<Platform.Access> started = new FutureTask<>(platform::start);
            new Thread(started).start();
            assertThatThrownBy(() -> started.get(2, TimeUnit.SECONDS))
                    .as("a start with a broker missing")
                    .isInstanceOf(TimeoutException.class);
            kafka.run(3);
            Api api = new Api(started.get().url(), tokens);
            assertCopies(3, "2", "policy-log", "consents", "checked-application-logs");

            kafka.run(2);
            Api.eventually(() -> send(api, "two-copies").ok());

            kafka.run(1);
            Api.Reply alone = send(api, "one-copy");
            assertThat(alone.problem(503)).contains("Kafka");
            assertThat(alone.headers().firstValue("Retry-After")).hasValue("2");

            kafka.run(0);
            Api.eventually(() -> assertThat(api.get("/health/ready")
                            .json()
                            .at("/services/kafka")
                            .asText())
                    .isEqualTo("down"));
            assertThat(send(api, "no-copy").problem(503)).contains("nothing of this request was done");
            assertThat(api.get("/health/live").status()).isEqualTo(200);
            CommandRun status = CommandRun.licet("status", "--url", api.url(), "--token", api.token());
            assertThat(status.out()).contains("Unhealthy:", "Kafka does not answer");
            assertThat(status.status()).isEqualTo(1);

            kafka.run(3);
            Api.eventually(() -> send(api, "again").ok());
            Api.eventually(() -> api.get("/health/ready").ok());
        }
        try (Topics topics = new Topics(kafka.plainServer(), PREFIX)) {
            assertThat(topics.values("policy-log"))
                    .extracting(event -> event.get("eventID").asText())
                    .contains("two-copies", "again")
                    .doesNotContain("no-copy");
        }
    }

    @Test
    @Order(3)
    void elasticsearch_thatRefuses_isExplained() throws IOException {
        awaitElasticsearch();
        assertThat(refusal(withIndex("--elasticsearch-password-file", file(WRONG_PASSWORD))))
                .contains("refuses the credentials", "--elasticsearch-password-file");
        assertThat(refusal(withIndex("--elasticsearch-user", "nobody")))
                .contains("lacks the cluster privilege 'monitor'");
        assertThat(refusal(withIndex("--elasticsearch-ca-file", stranger)))
                .contains("has a certificate that is not trusted", "--elasticsearch-ca-file");
        assertThat(refusal(withIndex(
                        "--elasticsearch", elasticsearch.url().toString().replace("127.0.0.1", "localhost"))))
                .contains("has a certificate for another host name");
        assertThat(refusal(withoutUser())).contains("needs credentials");

        assertThat(refusal(withApiKey("id:" + WRONG_PASSWORD))).contains("refuses the credentials");
    }

    @Test
    @Order(4)
    void serve_securedOnAllSides_judges_andLogsNeitherSecretNorPerson() throws IOException {
        kafka.run(3);
        awaitElasticsearch();
        Map<String, Object> options = withIndex("--services", String.join(",", ServeOptions.SERVICES));
        options.put("--tls-certificate-file", file(identity.certificate()));
        options.put("--tls-key-file", file(identity.key()));
        options.put("--log-format", "json");
        String person = "ana-4b8e";
        Api api;
        LicetProcess serve =
                new LicetProcess(folder, "serve", arguments(options), Map.of("LICET_LIBRARY_LOG_LEVEL", "INFO"));
        try (serve;
                Topics topics = new Topics(kafka.plainServer(), PREFIX)) {
            api = new Api(serve.awaitReady(), tokens);
            assertThat(api.url().getScheme()).isEqualTo("https");
            api.post("/v1/consents", Records.consent(person, T0, "svpu:Health").toString())
                    .ok();
            // This takes a transaction, which has an ACL of its own.
            api.put("/v1/applications/billing/policy", "{\"simplePolicies\": [" + Records.policy("svpu:Payment") + "]}")
                    .ok();
            api.post(
                            "/v1/events",
                            Records.event("yes", person, T0 + 1, "svpu:Health").toString())
                    .ok();
            topics.send(
                    "application-logs",
                    person,
                    Records.event("no", person, T0 + 2, "svpu:Marketing")
                            .put(person, 1)
                            .toString());
            Api.eventually(() -> assertThat(
                            Records.reasons(api.as(Role.SUBJECT, person).events("")))
                    .isEqualTo(Map.of("yes", "permitted", "no", "not-covered")));
            assertCopies(3, "2", "licet-deferred");

            Path token = file(api.token() + "\n");
            Api.eventually(() -> assertThat(
                            CommandRun.licet("status", "--url", api.url(), "--ca-file", trusted, "--token-file", token)
                                    .out())
                    .contains("Kafka: brokers 3", "broker 3: ", "Elasticsearch: green", "Healthy."));
        }
        assertThat(serve.err())
                .contains("unknown key", "sasl.jaas.config = [hidden]")
                .doesNotContain(KAFKA_PASSWORD, INDEX_PASSWORD, api.token(), person);
        // Newer JDKs warn of native libraries by themselves.
        assertThat(serve.err().lines().filter(line -> !line.isEmpty() && !line.startsWith("WARNING:")))
                .allSatisfy(
                        line -> assertThat(Json.parseOwn(line.getBytes(UTF_8)).fieldNames())
                                .toIterable()
                                .contains("time", "level", "logger", "message"));
    }

    @Test
    @Order(5)
    void replicationTwo_makesTwoCopies_andASecondCheckerStandsBy() throws Exception {
        kafka.run(3);
        Map<String, Object> options =
                Map.of("--prefix", PREFIX + "two-", "--replication", 2, "--services", "compliance-checker");
        try (Platform first = platform(options);
                Platform second = platform(options)) {
            first.start();
            second.start();

            assertCopies(2, "1", "two-policy-log", "two-consents", "two-licet-deferred");
            // There is one partition, so the second thread that holds its task is the standby.
            ObjectName holders =
                    new ObjectName("kafka.streams:type=stream-task-metrics,task-id=0_0,thread-id=" + PREFIX + "two-*");
            Api.eventually(
                    () -> assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(holders, null))
                            .hasSize(2));
        }
    }

    private static Platform platform(Map<String, Object> changes) throws IOException {
        ServeOptions options = new ServeOptions();
        Main.configure(new CommandLine(options)).parseArgs(arguments(changes).toArray(String[]::new));
        return new Platform(options);
    }

    private static void assertCopies(int copies, String needed, String... topics) {
        try (Admin admin = kafka.admin()) {
            for (String topic : topics) {
                ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, PREFIX + topic);
                Api.eventually(() -> assertThat(
                                admin.describeConfigs(List.of(resource)).all())
                        .succeedsWithin(Duration.ofMinutes(1))
                        .satisfies(configs -> assertThat(configs.get(resource)
                                        .get("min.insync.replicas")
                                        .value())
                                .isEqualTo(needed)));
                Api.eventually(() -> assertThat(
                                admin.describeTopics(List.of(resource.name())).allTopicNames())
                        .succeedsWithin(Duration.ofMinutes(1))
                        .satisfies(
                                found -> assertThat(found.get(resource.name()).partitions())
                                        .allMatch(partition -> partition.isr().size() == copies)));
            }
        }
    }

    private static Api.Reply send(Api api, String id) {
        return api.post(
                "/v1/events", Records.event(id, "ben", T0, "svpu:Health").toString());
    }

    private static void awaitElasticsearch() {
        String basic = "Basic " + Base64.getEncoder().encodeToString(("licet:" + INDEX_PASSWORD).getBytes(UTF_8));
        Api api = new Api(elasticsearch.url(), null, null);
        Api.eventually(() -> assertThatCode(
                        () -> api.send("GET", "/_cluster/health", new byte[0], "Authorization", basic)
                                .ok())
                .doesNotThrowAnyException());
    }

    /** The one line with which {@code licet serve} gives up. */
    private static String refusal(Map<String, Object> changes) throws IOException {
        CommandRun run = CommandRun.licet(
                Stream.concat(Stream.of("serve"), arguments(changes).stream()).toArray());
        assertThat(run.status()).as(run.err()).isEqualTo(1);
        assertThat(run.err()).hasLineCount(1).doesNotContain(KAFKA_PASSWORD, INDEX_PASSWORD, WRONG_PASSWORD);
        return run.err();
    }

    private static Map<String, Object> withApiKey(String key) throws IOException {
        Map<String, Object> options = withoutUser();
        options.put("--elasticsearch-api-key-file", file(key));
        return options;
    }

    private static Map<String, Object> withoutUser() throws IOException {
        Map<String, Object> options = withIndex("--elasticsearch-ca-file", trusted);
        options.keySet().removeAll(List.of("--elasticsearch-user", "--elasticsearch-password-file"));
        return options;
    }

    private static Map<String, Object> withIndex(String option, Object value) throws IOException {
        Map<String, Object> options = new HashMap<>();
        options.put("--services", "transparency-api");
        options.put("--elasticsearch", elasticsearch.url());
        options.put("--elasticsearch-ca-file", trusted);
        options.put("--elasticsearch-user", "licet");
        options.put("--elasticsearch-password-file", file("\uFEFF" + INDEX_PASSWORD + "\r\n"));
        options.put(option, value);
        return options;
    }

    /** Those of a log-ingest that Kafka admits, with changes. */
    private static List<String> arguments(Map<String, Object> changes) throws IOException {
        Map<String, Object> options = new HashMap<>();
        options.put("--data", Files.createTempDirectory(folder, "data"));
        options.put("--secret-file", folder.resolve("licet.secret"));
        options.put("--port", 0);
        options.put("--prefix", PREFIX);
        options.put("--partitions", 1);
        options.put("--services", "log-ingest");
        options.put("--kafka", kafka.servers());
        options.put("--kafka-settings-file", kafkaSettings(KAFKA_PASSWORD, trusted));
        options.putAll(changes);
        return options.entrySet().stream()
                .map(option -> option.getKey() + "=" + option.getValue())
                .toList();
    }

    private static Path kafkaSettings(String password, Path authority) throws IOException {
        return file("""
                security.protocol=SASL_SSL
                sasl.mechanism=SCRAM-SHA-512
                sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \\
                  username="licet" password="%s";
                ssl.truststore.type=PEM
                ssl.truststore.location=%s
                """.formatted(password, authority));
    }

    private static Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "setting", ""), text);
    }
}
