package licet.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A temporary installation of Licet: a folder, and the processes that keep their data in it. Closing it removes both. */
public final class BenchInstallation implements AutoCloseable {
    /** The JVM option with which embedded servers stand for a cluster: other processes reach them, and they do not sync. */
    public static final String OPEN_SERVERS = "-Dlicet.benchmark.openServers=true";

    private static final String MAIN = "licet.launcher.Main";

    /**
     * How Licet's processes are started.
     *
     * @param jvmOptions the options that every process gets before its own
     * @param variables the only {@code LICET_} variables that the processes see, apart from the libraries' log level
     */
    public record JvmTemplate(Path jar, List<String> jvmOptions, Map<String, String> variables) {}

    /** Reads a count that grows as some work proceeds. */
    public interface ProgressGauge {
        long read() throws IOException;
    }

    private final JvmTemplate template;
    private final Path folder;
    private final Path logs;
    private final ProgressLog progress;
    private final List<ChildJvm> processes = new CopyOnWriteArrayList<>();
    private boolean closed;

    /** Starts nothing yet. Both folders must exist, and {@code folder} must hold nothing that is to be kept. */
    public BenchInstallation(JvmTemplate template, Path folder, Path logs, ProgressLog progress) {
        this.template = template;
        this.folder = folder;
        this.logs = logs;
        this.progress = progress;
    }

    public Path folder() {
        return folder;
    }

    /** The processes that have been started and not stopped, oldest first. */
    public List<ChildJvm> processes() {
        return Collections.unmodifiableList(processes);
    }

    /** Starts {@code licet serve} on a free port, and does not wait for it. Nodes of the same name share a data folder. */
    public ChildJvm serve(String node, String logName, List<String> jvmOptions, List<String> options)
            throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("serve", "--port", "0", "--data", folder.resolve(node).toString()));
        arguments.addAll(options);
        return start(node, logName, jvmOptions, MAIN, arguments);
    }

    /** Starts a main class from Licet's jar, and does not wait for it. */
    public synchronized ChildJvm start(
            String name, String logName, List<String> jvmOptions, String mainClass, List<String> arguments)
            throws IOException {
        if (closed) {
            throw new IOException("the run was stopped");
        }
        ChildJvm child = new ChildJvm(name, java(jvmOptions, mainClass, arguments), logs.resolve(logName + ".log"));
        processes.add(child);
        return child;
    }

    /** Runs a {@code licet} command to its end, and returns its standard output. */
    public String run(List<String> jvmOptions, List<String> arguments) throws IOException {
        Process process = java(jvmOptions, MAIN, arguments)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("licet " + arguments.get(0) + " failed");
        }
        return output;
    }

    private ProcessBuilder java(List<String> jvmOptions, String mainClass, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                template.jar().toString()));
        command.addAll(template.jvmOptions());
        command.addAll(jvmOptions);
        command.add(mainClass);
        command.addAll(arguments);
        return isolated(command);
    }

    /** Starts a build's {@code licet} script in the installation's folder, as a user would, and does not wait for it. */
    public ChildJvm script(Path script, String logName, List<String> arguments) throws IOException {
        ProcessBuilder builder = isolated(Stream.concat(Stream.of(script.toString()), arguments.stream())
                        .toList())
                .directory(folder.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        ChildJvm child = new ChildJvm(arguments.get(0), builder, logs.resolve(logName + ".log"));
        processes.add(child);
        return child;
    }

    private ProcessBuilder isolated(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        // Variables that are meant for the user's own installation must not reach this one.
        builder.environment()
                .keySet()
                .removeIf(key -> key.startsWith("LICET_") && !key.equals("LICET_LIBRARY_LOG_LEVEL"));
        builder.environment().putAll(template.variables());
        return builder;
    }

    /**
     * Waits for a gauge to reach a goal, and returns its last reading.
     *
     * @throws IOException if a process stops, or the gauge does not rise for {@code stallTimeout}
     */
    public long await(String what, long goal, Duration stallTimeout, ProgressGauge gauge) throws IOException {
        long best = -1;
        long lastRise = 0;
        long now = gauge.read();
        for (; now < goal; now = gauge.read()) {
            requireAlive();
            progress.tick(what, now, goal);
            if (now > best) {
                best = now;
                lastRise = System.nanoTime();
            } else if (System.nanoTime() - lastRise > stallTimeout.toNanos()) {
                throw new IOException("missing " + what + ": " + NumberText.number(now) + " of "
                        + NumberText.number(goal) + ", and no more for " + NumberText.time(stallTimeout));
            }
            Pacing.sleep(100);
        }
        return now;
    }

    public void requireAlive() throws IOException {
        for (ChildJvm child : processes) {
            child.requireAlive();
        }
    }

    public void stop(ChildJvm child) {
        child.stop();
        processes.remove(child);
    }

    /** Ends all processes as {@code kill -9} does. Their data stays, and others may be started. */
    public void killAll() {
        processes.forEach(child -> child.process().destroyForcibly());
        processes.forEach(this::stop);
    }

    /** Stops all processes at once. Their data stays, and others may be started. */
    public void stopAll() {
        processes.forEach(child -> child.process().destroy());
        processes.forEach(this::stop);
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        stopAll();
        FileUtils.deleteDirectory(folder.toFile());
    }
}
