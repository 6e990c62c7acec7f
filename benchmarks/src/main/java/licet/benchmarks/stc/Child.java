package licet.benchmarks.stc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import licet.benchmarks.Pace;

/** A JVM that the driver started, with Licet's jar as its class path. */
final class Child implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    final String name;
    final Process process;
    private final Path log;

    /** {@code arguments} are the JVM's options, the main class and its arguments. */
    Child(String name, Product product, List<String> arguments, Map<String, String> variables, Path log)
            throws IOException {
        this.name = name;
        this.log = log;
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                product.jar().toString()));
        command.addAll(product.jvmOptions());
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        // Variables that are meant for the user's own installation must not reach this one.
        builder.environment()
                .keySet()
                .removeIf(key -> key.startsWith("LICET_") && !key.equals("LICET_LIBRARY_LOG_LEVEL"));
        builder.environment().putAll(variables);
        process = builder.start();
    }

    /** Waits for a line of its output, and returns the pattern's group. */
    String await(String pattern) throws IOException {
        Pattern line = Pattern.compile(pattern + "\n");
        for (long start = System.nanoTime(); System.nanoTime() - start < PATIENCE.toNanos(); Pace.sleep(100)) {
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

    @Override
    public void close() {
        process.destroy();
        if (process.onExit()
                .completeOnTimeout(process, 60, TimeUnit.SECONDS)
                .join()
                .isAlive()) {
            process.destroyForcibly().onExit().join();
        }
    }
}
