package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import licet.launcher.options.ExitStatus;
import licet.policy.json.Json;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Servers;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchIT {
    private static final String PREFIX = "measured-";

    @TempDir
    Path folder;

    @Test
    void bench_onACluster_verifiesAndReports_andLeavesNothing() throws Exception {
        Servers servers = Servers.shared();
        Path report = folder.resolve("report");
        Path work = Files.createDirectory(folder.resolve("work"));

        CommandRun run = CommandRun.with(
                Map.of("LICET_PARTITIONS", "2"),
                "bench",
                "C-T3-2",
                "T-T3-1",
                "checks-1",
                "--quick",
                "--duration",
                "2s",
                "--warm-up",
                "0s",
                "--kafka",
                servers.kafka,
                "--elasticsearch",
                servers.elasticsearch,
                "--prefix",
                PREFIX,
                "--report",
                report,
                "--work-folder",
                work,
                "--jvm-option=-XX:TieredStopAtLevel=1");

        assertThat(run.status()).as(run.out() + run.err()).isZero();
        assertThat(run.out()).contains("C-T3-2 (25%, shrunk)", "searchable p95", "query mean", "check p50");
        assertThat(report.resolve("results.csv"))
                .content()
                .contains(
                        ",events,200.000,",
                        ",permitted,25.000,%",
                        "from receipt p75",
                        "Q14 mean",
                        "CPU of licet",
                        "CPU withheld by the host",
                        "memory of elasticsearch",
                        "disk an event");
        assertThat(CommandRun.licet("bench", "--report", report, "--compare", report)
                        .status())
                .isZero();
        assertThat(report.resolve("report.html")).content().contains("smaller or shorter", "Comparison", "<svg");
        assertThat(work).isEmptyDirectory();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers.kafka));
                InputStream indices = servers.elasticsearch
                        .resolve("/_cluster/state/metadata")
                        .toURL()
                        .openStream()) {
            Api.eventually(
                    () -> assertThat(admin.listTopics().names().get()).noneMatch(topic -> topic.startsWith(PREFIX)));
            JsonNode metadata = Json.parseOwn(indices.readAllBytes()).get("metadata");
            assertThat(metadata.get("indices").toString() + metadata.get("index_template"))
                    .doesNotContain(PREFIX);
        }
    }

    @Test
    void bench_ofLatency_rehearsesWithAnotherLicet_thenTimesBothSides() throws IOException {
        CommandRun run = CommandRun.with(
                Map.of("LICET_PARTITIONS", "2"),
                "bench",
                "latency-1",
                "--duration",
                "2s",
                "--warm-up",
                "600ms",
                "--kafka",
                Servers.shared().kafka,
                "--report",
                folder,
                "--jvm-option=-XX:TieredStopAtLevel=1");

        assertThat(run.err())
                .containsSubsequence(
                        "starting no indexing",
                        "rehearsing",
                        "starting no indexing",
                        "warming up",
                        "streaming",
                        "starting the pass-through",
                        "warming up",
                        "streaming");
        assertThat(folder.resolve("results.csv"))
                .content()
                .doesNotContain("invalid")
                .contains(
                        "Licet: events,220.000",
                        "pass-through: events,220.000",
                        "latency p50 to pass-through",
                        "latency p99 to pass-through");
    }

    @Test
    void bench_whoseProcessStops_isInvalid() throws IOException {
        CommandRun run = CommandRun.licet(
                "bench",
                "policies",
                "--quick",
                "--kafka",
                Servers.shared().kafka,
                "--report",
                folder,
                "--serve-option=--cache-size=0");

        assertThat(run.status()).isEqualTo(ExitStatus.FAILED);
        assertThat(run.out()).contains("invalid", "licet has stopped", "--cache-size: must be at least 1");
    }

    @ParameterizedTest
    @CsvSource({
        "T-T3-5, GB of disk",
        "C-T9, unknown task",
        "C-T1 --scale 0, --scale",
        "C-T1 --topic policy-log=live, topics of its own",
        "C-T1 --kafka unused, needs --elasticsearch",
        "versus, need --baseline",
        "start --baseline /, build it first",
        "--quick, name a task"
    })
    void bench_thatCannotWork_isRefusedBeforeItStarts(String options, String message) {
        CommandRun run = CommandRun.licet((Object[]) ("bench " + options).split(" ", -1));

        assertThat(run.status()).isEqualTo(ExitStatus.REFUSED);
        assertThat(run.err()).contains(message);
    }
}
