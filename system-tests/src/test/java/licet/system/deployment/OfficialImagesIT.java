package licet.system.deployment;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.system.api.ErasureIT;
import licet.system.api.ExportIT;
import licet.system.api.QueryIT;
import licet.system.harness.EndToEndSuite;
import licet.system.harness.LicetProcess;
import licet.system.security.AccessIT;
import licet.system.verdicts.BadInputIT;
import licet.system.verdicts.CheckerIT;
import licet.system.verdicts.ConformanceIT;
import licet.system.verdicts.ConsentStoreIT;
import licet.system.verdicts.LateConsentIT;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.kafka.KafkaContainer;

/** The end-to-end tests again, on the images that docker-compose.yml names. Skipped where there is no Docker. */
class OfficialImagesIT {
    /** Those that need nothing of the servers but their addresses. */
    private static final List<Class<?>> TESTS = List.of(
            AccessIT.class,
            BadInputIT.class,
            CheckerIT.class,
            ConformanceIT.class,
            ConsentStoreIT.class,
            ErasureIT.class,
            ExportIT.class,
            LateConsentIT.class,
            QueryIT.class);

    @Test
    void endToEndTests_pass() throws IOException {
        assumeTrue(
                hasDockerAddress() && DockerClientFactory.instance().isDockerAvailable(), "there is no Docker engine");
        try (KafkaContainer kafka = new KafkaContainer(image("apache/kafka"));
                GenericContainer<?> elasticsearch = new GenericContainer<>(image("elasticsearch"))) {
            // As the embedded broker, so that compaction and retention act within a test.
            kafka.withEnv("KAFKA_LOG_CLEANER_BACKOFF_MS", "5000")
                    .withEnv("KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS", "5000")
                    .start();
            elasticsearch
                    .withEnv("discovery.type", "single-node")
                    .withEnv("xpack.security.enabled", "false")
                    .withEnv("cluster.routing.allocation.disk.threshold_enabled", "false")
                    .withEnv("ES_JAVA_OPTS", "-Xms1g -Xmx1g")
                    .withExposedPorts(9200)
                    .waitingFor(Wait.forHttp("/_cluster/health?wait_for_status=yellow")
                            .withStartupTimeout(Duration.ofMinutes(3)))
                    .start();

            EndToEndSuite.assertPasses(
                    kafka.getBootstrapServers(),
                    URI.create("http://" + elasticsearch.getHost() + ":" + elasticsearch.getMappedPort(9200)),
                    TESTS);
        }
    }

    /** Spares a machine without Docker the search that Testcontainers would make. */
    private static boolean hasDockerAddress() {
        return System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                "/var/run",
                                System.getProperty("user.home") + "/.docker/run",
                                System.getProperty("user.home") + "/.docker/desktop",
                                System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run"))
                        .anyMatch(folder -> Files.exists(Path.of(folder, "docker.sock")));
    }

    private static String image(String name) throws IOException {
        return Pattern.compile("image: (" + name + ":\\S+)")
                .matcher(Files.readString(LicetProcess.ROOT.resolve("docker-compose.yml")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
