package licet.system.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.LicetProcess;
import licet.system.harness.RandomHistory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The all-in-one process, as its user runs it, from a folder that only that user may enter. */
class ServeIT {
    private static final List<String> ANY_PORT = List.of("--port", "0");
    private static final int BATCH = 50;

    @Test
    void kill9_losesNothing_countsNothingTwice_leavesNoOrphan_andServersAdmitOnlyTheOwner(@TempDir Path folder)
            throws IOException {
        RandomHistory history = RandomHistory.random(9, "k", 40, 6_000);
        AtomicInteger acknowledged = new AtomicInteger();
        Path data = folder.resolve("licet-data");
        List<String> firstPasswords;
        Api api;
        try (LicetProcess serve = new LicetProcess(folder, "serve", ANY_PORT)) {
            api = new Api(
                    serve.awaitReady(),
                    null,
                    CommandRun.licet("token", "--data", data, "--role", "admin")
                            .out()
                            .strip());
            assertOneLine(folder, ANY_PORT, "is in use by another Licet");
            assertOneLine(
                    folder, List.of("--data", "other", "--port", api.url().getPort()), "is taken by another program");
            EmbeddedServerChecks servers = new EmbeddedServerChecks(data);
            assertThat(servers.listeners()).containsOnlyKeys("LICET", "CONTROLLER");
            servers.assertKafkaNeedsThePassword();
            servers.assertElasticsearchNeedsThePassword();
            servers.assertFilesArePrivate();
            servers.assertEveryTopicIsSynced();
            firstPasswords = servers.passwords();
            api.post("/v1/applications", history.applications()).ok();
            api.post("/v1/consents", history.consents()).ok();
            List<ProcessHandle> children = serve.process.descendants().toList();

            CompletableFuture<Void> stream = CompletableFuture.runAsync(() -> {
                while (acknowledged.get() < history.events().size()) {
                    api.post("/v1/events", history.events().subList(acknowledged.get(), acknowledged.get() + BATCH))
                            .ok();
                    acknowledged.addAndGet(BATCH);
                }
            });
            while (acknowledged.get() < history.events().size() / 2 && !stream.isDone()) {
                LockSupport.parkNanos(1_000_000);
            }
            serve.kill();

            assertThatThrownBy(stream::join).hasCauseInstanceOf(UncheckedIOException.class);
            assertThat(children).isNotEmpty();
            Api.eventually(() -> assertThat(children).noneMatch(ServeIT::isRunning));
        }

        try (LicetProcess serve = new LicetProcess(
                folder, "serve", List.of("--port", 0, "--kafka-port", 0), Map.of("LICET_LIBRARY_LOG_LEVEL", "INFO"))) {
            Api again = new Api(serve.awaitReady(), null, api.token());
            again.post(
                            "/v1/events",
                            history.events()
                                    .subList(
                                            acknowledged.get(), history.events().size()))
                    .ok();
            again.awaitSettled(history.events().size());

            assertThat(RandomHistory.comparable(again.events(""))).isEqualTo(history.expected(folder));

            EmbeddedServerChecks servers = new EmbeddedServerChecks(data);
            assertThat(serve.err())
                    .contains("Kafka is at " + servers.listeners().get("OPEN"));
            servers.assertOpenPortReachesOnlyPublicTopics();
            servers.assertPasswordsAreNotShown(serve);
            assertThat(servers.passwords()).doesNotContainAnyElementsOf(firstPasswords);
            CommandRun reindex = CommandRun.licet("reindex", "--data", data);
            assertThat(reindex.status()).as(reindex.err()).isZero();
        }
    }

    @Test
    void demo_showsTraffic_andStopsCleanly(@TempDir Path folder) throws IOException {
        LicetProcess demo = new LicetProcess(folder, "demo", ANY_PORT);
        List<ProcessHandle> children;
        try (demo) {
            Api api = new Api(demo.awaitReady(), null, demo.await("LICET_TOKEN=(\\S+)\n"));
            children = demo.process.descendants().toList();

            Api.eventually(() -> {
                JsonNode stats = api.get("/v1/stats").ok();
                assertThat(stats.get("events").asInt()).isGreaterThan(5_000);
                assertThat(stats.get("passedPercent").asDouble()).isBetween(85.0, 99.0);
                assertThat(stats.get("revocations").asInt()).isPositive();
            });
            for (Map.Entry<String, String> link : Map.of("controller's page", "controller", "its users", "subject")
                    .entrySet()) {
                String token = demo.await(link.getKey() + ":\n  " + api.url() + "/#token=(\\S+)\n");
                assertThat(new Api(api.url(), null, token)
                                .get("/v1/me")
                                .ok()
                                .get("role")
                                .asText())
                        .isEqualTo(link.getValue());
            }
            assertThat(api.get("/health/ready").status()).isEqualTo(200);
            assertThat(api.get("/metrics").text())
                    .contains("licet_verdicts_total{reason=\"permitted\"}")
                    .doesNotContain("femke");
        }

        assertThat(children).noneMatch(ServeIT::isRunning);
        // On a busy machine Kafka reports late heartbeats as errors, and then goes on.
        assertThat(demo.err().replaceAll(".*Timed out heartbeat.*", "")).doesNotContain("ERROR", "Exception");
        assertThat(demo.err()).contains("Kafka has no open port", "Elasticsearch is at https://");
        assertThat(folder.resolve("licet-data")).doesNotExist();
    }

    @Test
    void script_explainsAnOldJdk(@TempDir Path jdk) throws IOException {
        Path java = Files.writeString(
                Files.createDirectories(jdk.resolve("bin")).resolve("java"),
                "#!/bin/sh\necho 'openjdk version \"1.8.0_402\"' >&2\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
        ProcessBuilder script =
                new ProcessBuilder(LicetProcess.ROOT.resolve("licet").toString(), "serve").redirectErrorStream(true);
        script.environment().put("JAVA_HOME", jdk.toString());

        Process process = script.start();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .hasLineCount(1)
                .contains("needs JDK 17 or newer", "is version 8");
        assertThat(process.onExit().join().exitValue()).isEqualTo(1);
    }

    @Test
    void serve_refusesBadSettings_andANewerFolder(@TempDir Path folder) throws IOException {
        CommandRun run = CommandRun.licet("serve", "--services", "checker", "--shards", 0, "--data", folder);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(2).contains("--services: \"checker\"", "--shards");

        Files.writeString(folder.resolve("licet.json"), "{\"format\": 2}");
        assertThat(CommandRun.licet("serve", "--data", folder).err()).contains("has format 2");
        assertThat(folder.toFile().list()).containsExactly("licet.json");
    }

    private static void assertOneLine(Path folder, List<?> arguments, String explanation) throws IOException {
        try (LicetProcess second = new LicetProcess(folder, "serve", arguments)) {
            assertThat(second.awaitExit()).isEqualTo(1);
            assertThat(second.err()).hasLineCount(1).contains(explanation);
        }
    }

    /** A process that has ended, but that nobody has reaped, has no command. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }
}
