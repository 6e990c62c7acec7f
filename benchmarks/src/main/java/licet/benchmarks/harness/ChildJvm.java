package licet.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One process of a {@link BenchInstallation}. Its log tells when it is ready and on which ports it listens. */
public final class ChildJvm {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(10);

    private final String name;
    private final Process process;
    private final Path log;

    ChildJvm(String name, ProcessBuilder command, Path log) throws IOException {
        this.name = name;
        this.log = log;
        process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    public String name() {
        return name;
    }

    public Process process() {
        return process;
    }

    /** Waits until {@code licet serve} is ready, and returns its API without credentials. */
    public HttpEndpoint awaitApi() throws IOException {
        return new HttpEndpoint(URI.create(awaitLine("Licet is ready at (\\S+)")));
    }

    /** The address of the broker that is embedded in this process. */
    public String kafka() throws IOException {
        return awaitLine("Kafka is at (\\S+)");
    }

    /** The embedded Elasticsearch that this process started. */
    public HttpEndpoint elasticsearch() throws IOException {
        return new HttpEndpoint(URI.create(awaitLine("Elasticsearch is at (\\S+)")));
    }

    /** Waits for a line of the log that ends with the pattern, and returns the pattern's first group. */
    public String awaitLine(String pattern) throws IOException {
        Pattern line = Pattern.compile(pattern + "\n");
        for (long start = System.nanoTime(); System.nanoTime() - start < START_TIMEOUT.toNanos(); Pacing.sleep(100)) {
            Matcher found = line.matcher(output());
            if (found.find()) {
                return found.group(1);
            }
            requireAlive();
        }
        throw new IOException(name + " did not start; see " + log);
    }

    void requireAlive() throws IOException {
        if (!process.isAlive()) {
            throw new IOException(name + " has stopped; " + log + " ends: "
                    + output().strip().lines().reduce("", (before, last) -> last));
        }
    }

    private String output() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    /** Asks the process to end, and kills it if it has not done so after a minute. */
    void stop() {
        process.destroy();
        if (process.onExit()
                .completeOnTimeout(process, 60, TimeUnit.SECONDS)
                .join()
                .isAlive()) {
            process.destroyForcibly().onExit().join();
        }
    }
}
