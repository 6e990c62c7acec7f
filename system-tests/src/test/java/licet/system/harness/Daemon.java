package licet.system.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import licet.system.faults.Namespaces;

/** A process of a {@code Testbed}, which can be ended in several ways and started again. */
public final class Daemon {
    public final String kind;
    public final int node;
    public final Path data;

    private final List<String> command;
    private final Path log;

    /** Null before the start, and once it has been ended on purpose. */
    private Process process;

    public Daemon(String kind, int node, Path data, List<String> command, Path logs) {
        this.kind = kind;
        this.node = node;
        this.data = data;
        this.command = command;
        log = logs.resolve(kind + "-" + node + ".log");
    }

    /** Starts it unless it is running, as a supervisor would. */
    public void start() throws IOException {
        if (process == null || !process.isAlive()) {
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(log.getParent().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
            builder.environment().putIfAbsent("LICET_LIBRARY_LOG_LEVEL", "WARN");
            process = builder.start();
        }
    }

    public boolean hasCrashed() {
        return process != null && !process.isAlive();
    }

    public void signal(String name) throws IOException {
        Namespaces.shell(List.of(), "kill -s \"$1\" \"$2\"", name, process.pid());
    }

    /** As {@code kill -9}, of all of them at once. */
    public static void kill(List<Daemon> daemons) {
        // Elasticsearch's server is a child of its launcher.
        daemons.stream()
                .filter(daemon -> daemon.process != null)
                .flatMap(daemon -> Stream.concat(daemon.process.descendants(), Stream.of(daemon.process.toHandle())))
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        daemons.forEach(Daemon::awaitExit);
    }

    /** As SIGTERM, to all of them at once. */
    public static void stop(List<Daemon> daemons) {
        daemons.forEach(daemon -> daemon.process.destroy());
        daemons.forEach(Daemon::awaitExit);
    }

    private void awaitExit() {
        if (process != null) {
            process.onExit().orTimeout(2, TimeUnit.MINUTES).join();
            process = null;
        }
    }

    @Override
    public String toString() {
        return kind + " on node " + node + " (" + log + ")";
    }
}
