package licet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** A throwaway installation, made of {@code licet} processes. The first node holds the embedded servers. */
public final class Stack implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** A running {@code licet serve}. */
    public record Server(Process process, Path log, Client client) implements AutoCloseable {
        /** The address that it logged for an embedded server: {@code Kafka} or {@code Elasticsearch}. */
        public String address(String server) throws IOException {
            return requireNonNull(find(log, server + " is at (\\S+)"), server);
        }

        @Override
        public void close() {
            process.destroy();
            process.onExit().join();
        }
    }

    private final Path folder = Files.createTempDirectory("licet-benchmark");
    private final Deque<Server> servers = new ArrayDeque<>();
    private final String token;

    public Stack() throws IOException {
        run("init");
        token = run("token", "--role", "admin").strip();
    }

    /** For files that go when the stack does. */
    public Path folder() {
        return folder;
    }

    /** The first node's broker. */
    public String kafka() throws IOException {
        return servers.getLast().address("Kafka");
    }

    /** Starts a node, and returns once it is ready. A node of the same name has the same data folder. */
    public Server serve(String name, String heap, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("serve", "--port", "0", "--data", name));
        arguments.addAll(servers.isEmpty() ? List.of("--kafka-port", "0") : List.of("--kafka", kafka()));
        arguments.addAll(List.of(options));
        Path log = folder.resolve(name + ".log");
        Process process = licet(heap, arguments)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        Instant deadline = Instant.now().plus(PATIENCE);
        while (process.isAlive() && Instant.now().isBefore(deadline)) {
            String url = find(log, "Licet is ready at (\\S+)\n");
            if (url != null) {
                servers.push(new Server(process, log, new Client(URI.create(url), token)));
                return servers.getFirst();
            }
            LockSupport.parkNanos(100_000_000);
        }
        process.destroy();
        throw new IOException(name + " did not start:\n" + Files.readString(log));
    }

    /** Runs a command to its end, and returns its output. */
    public String run(String... arguments) throws IOException {
        Process process = licet("512m", List.of(arguments))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("licet " + arguments[0] + " failed");
        }
        return output;
    }

    private ProcessBuilder licet(String heap, List<String> arguments) {
        Path own = Path.of(URI.create(
                Stack.class.getProtectionDomain().getCodeSource().getLocation().toString()));
        Path jar = own.resolve("../../../launcher/target/licet.jar").normalize();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap,
                "-XX:+ExitOnOutOfMemoryError"));
        Arrays.stream(System.getenv().getOrDefault("LICET_JAVA_OPTIONS", "").split(" "))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.addAll(List.of("-jar", jar.toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("LICET_SECRET_FILE", "licet.secret");
        return builder;
    }

    private static @Nullable String find(Path log, String pattern) throws IOException {
        Matcher found = Pattern.compile(pattern).matcher(new String(Files.readAllBytes(log), UTF_8));
        return found.find() ? found.group(1) : null;
    }

    @Override
    public void close() throws IOException {
        servers.forEach(Server::close);
        FileUtils.deleteDirectory(folder.toFile());
    }
}
