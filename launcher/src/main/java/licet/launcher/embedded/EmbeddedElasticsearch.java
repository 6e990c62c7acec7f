package licet.launcher.embedded;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.HttpsURLConnection;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.failure.Deadline;
import licet.transparency.elasticsearch.ElasticsearchSettings;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Elasticsearch node, as a child process, on loopback. */
public final class EmbeddedElasticsearch implements AutoCloseable {
    /** Its folder's name in a data folder. */
    public static final String FOLDER = "elasticsearch";

    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedElasticsearch.class);
    private static final Duration BETWEEN_REPORTS = Duration.ofMinutes(1);

    /**
     * Runs the server until the script's input ends. Only Licet holds the other end of that pipe, so it ends when Licet
     * does, even by {@code kill -9}. Ctrl-C is left to Licet, which has to finish indexing first.
     */
    private static final String WATCHDOG = """
            trap '' INT
            exec 3<&0
            bash "$0" </dev/null 3<&- &
            server=$!
            (cat <&3 >/dev/null; kill "$server") &
            wait "$server"
            """;

    private final Process process;
    private final Path log;
    private final ElasticsearchLogin login;

    /** Starts the node that users get, which lets in nobody without its new password. Returns without waiting. */
    public static EmbeddedElasticsearch secured(Path folder, String heap) throws IOException {
        return new EmbeddedElasticsearch(folder, heap, Passwords.random(), Map.of());
    }

    /**
     * Starts a node that stands for a cluster in tests and benchmarks. It is open to all, unless the settings, which override
     * the usual ones, say otherwise. Returns without waiting.
     */
    public static EmbeddedElasticsearch open(Path folder, String heap, Map<String, String> overrides)
            throws IOException {
        return new EmbeddedElasticsearch(folder, heap, null, overrides);
    }

    private EmbeddedElasticsearch(
            Path relativeFolder, String heap, @Nullable String password, Map<String, String> overrides)
            throws IOException {
        Path folder = Files.createDirectories(relativeFolder).toRealPath();
        awaitPredecessor(folder.resolve("data/node.lock"));
        Path home = ElasticsearchHome.in(folder);
        int port = Ports.free();
        URI url = URI.create((password == null ? "http://" : "https://") + Ports.LOOPBACK + ":" + port);
        login = new ElasticsearchLogin(url, folder, password);
        log = Files.createDirectories(folder.resolve("logs")).resolve("console.log");
        Path config = home.resolve("config");
        configure(
                config,
                folder,
                port,
                heap,
                password == null ? overrides : ElasticsearchSecurity.setUp(folder, config, password));
        Path temporary = Files.createDirectories(folder.resolve("tmp"));
        Path javaHome = Path.of(System.getProperty("java.home"));
        List<String> command = new ArrayList<>(Unprivileged.prefix(folder, javaHome));
        command.addAll(List.of(
                "bash", "-c", WATCHDOG, home.resolve("bin/elasticsearch").toString()));
        if (!home.resolve("bin/elasticsearch-cli").toFile().setExecutable(true)) {
            throw new IOException("cannot make " + home + "/bin executable");
        }
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(ES|LICET)_.*|JAVA_(HOME|OPTS|TOOL_OPTIONS)|(_|JDK_)JAVA_OPTIONS"));
        builder.environment()
                .putAll(Map.of(
                        "ES_JAVA_HOME",
                        javaHome.toString(),
                        "ES_TMPDIR",
                        temporary.toString(),
                        "CLI_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1"));
        process = builder.start();
    }

    public URI url() {
        return login.url();
    }

    public ElasticsearchLogin login() {
        return login;
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Where to read why it stopped. */
    public Path log() {
        return log;
    }

    /** Returns once it takes requests, however long that takes while it runs and has work to do. */
    public void awaitStart() throws IOException {
        long start = System.nanoTime();
        Duration nextReport = BETWEEN_REPORTS;
        ElasticsearchSettings settings = login.settings();
        StartWatch watch = new StartWatch();
        while (true) {
            Health health = health(settings);
            Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
            if (watch.hasStarted(elapsed, health.status(), health.reply())) {
                return;
            }
            if (!isAlive()) {
                throw new IOException("Elasticsearch did not start; " + log + " says why");
            }
            if (elapsed.compareTo(nextReport) > 0) {
                LOG.info("Elasticsearch has been starting for {} s, and {}", elapsed.toSeconds(), watch.state());
                nextReport = elapsed.plus(BETWEEN_REPORTS);
            }
            LockSupport.parkNanos(200_000_000);
        }
    }

    /** The status is 0 if there was no reply. */
    private record Health(int status, JsonNode reply) {}

    private Health health(ElasticsearchSettings settings) {
        try {
            var connection = (HttpURLConnection) url().resolve("/_cluster/health?wait_for_status=yellow&timeout=1s")
                    .toURL()
                    .openConnection(java.net.Proxy.NO_PROXY);
            if (connection instanceof HttpsURLConnection https) {
                https.setSSLSocketFactory(requireNonNull(settings.tls()).getSocketFactory());
                https.setRequestProperty("Authorization", settings.authorization());
            }
            connection.setReadTimeout((int) BETWEEN_REPORTS.toMillis());
            int status = connection.getResponseCode();
            try (InputStream reply = status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Health(status, reply == null ? Json.object() : Json.parseOwn(reply.readAllBytes()));
            }
        } catch (IOException | Refusal e) {
            return new Health(0, Json.object());
        }
    }

    private static void configure(Path config, Path folder, int port, String heap, Map<String, String> overrides)
            throws IOException {
        // JSON is YAML, and quotes any path.
        ObjectNode settings = Json.object()
                .put("cluster.name", "licet")
                .put("node.name", "licet")
                .put("discovery.type", "single-node")
                .put("network.host", Ports.LOOPBACK)
                .put("http.port", port)
                .put("transport.port", 0)
                .put("path.data", folder.resolve("data").toString())
                .put("path.logs", folder.resolve("logs").toString())
                .put("xpack.security.enabled", false)
                // The usual limits are shares of the disk, and would stop indexing on a laptop with 50 GB free.
                .put("cluster.routing.allocation.disk.watermark.low", "1gb")
                .put("cluster.routing.allocation.disk.watermark.high", "750mb")
                .put("cluster.routing.allocation.disk.watermark.flood_stage", "500mb");
        overrides.forEach(settings::put);
        Files.writeString(config.resolve("elasticsearch.yml"), settings.toPrettyString());
        List<String> options = new ArrayList<>(Jit.forChild());
        // A heap dump would be one more place that holds personal data.
        options.addAll(List.of("-Xms" + heap, "-Xmx" + heap, "-XX:-HeapDumpOnOutOfMemoryError", "-Xlog:disable"));
        // To touch the whole heap first would delay the start.
        options.add("-XX:-AlwaysPreTouch");
        Files.write(config.resolve("jvm.options.d/licet.options"), options);
    }

    /** The server of a Licet that was killed takes a moment to stop. */
    private static void awaitPredecessor(Path lock) throws IOException {
        Deadline deadline = Deadline.in(Duration.ofSeconds(60));
        while (Files.exists(lock)) {
            try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.WRITE)) {
                if (channel.tryLock() != null) {
                    return;
                }
            }
            if (deadline.hasPassed()) {
                throw new IOException("another Elasticsearch holds " + lock);
            }
            LockSupport.parkNanos(200_000_000);
        }
    }

    @Override
    public void close() throws IOException {
        List<ProcessHandle> family = process.descendants().toList();
        process.getOutputStream().close();
        if (process.onExit()
                .completeOnTimeout(process, 30, TimeUnit.SECONDS)
                .join()
                .isAlive()) {
            family.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
