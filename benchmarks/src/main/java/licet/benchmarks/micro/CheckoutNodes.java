package licet.benchmarks.micro;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import licet.benchmarks.harness.BenchInstallation;
import licet.benchmarks.harness.ChildJvm;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.PlatformLoad;
import licet.benchmarks.harness.ProgressLog;
import licet.generator.MicroWorkload;
import org.apache.commons.lang3.StringUtils;

/** Sets up a {@link BenchInstallation} from the jar that this checkout has built. The first node holds the embedded servers. */
final class CheckoutNodes implements AutoCloseable {
    /** A new checker reads a million consents for minutes before it writes its first result. */
    private static final Duration STALL_TIMEOUT = Duration.ofMinutes(5);

    /** A {@code licet serve} that is ready, and its API as an admin. */
    record ReadyNode(ChildJvm jvm, HttpEndpoint api) {}

    private final BenchInstallation installation;
    private final String adminToken;

    CheckoutNodes() throws IOException {
        Path jar = checkout().resolve("launcher/target/licet.jar");
        Path folder = Files.createTempDirectory("licet-benchmark");
        installation = new BenchInstallation(
                new BenchInstallation.JvmTemplate(
                        jar,
                        List.of(),
                        Map.of(
                                "LICET_SECRET_FILE",
                                folder.resolve("licet.secret").toString())),
                folder,
                folder,
                new ProgressLog(new PrintWriter(Writer.nullWriter())));
        Runtime.getRuntime().addShutdownHook(new Thread(installation::stopAll));
        run("init");
        adminToken = run("token", "--role", "admin").strip();
    }

    /** The folder in which this jar was built. */
    static Path checkout() {
        return Path.of(URI.create(CheckoutNodes.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .resolve("../../..")
                .normalize();
    }

    /** A folder that is deleted with the installation. */
    Path folder() {
        return installation.folder();
    }

    /** A load for a node that runs the whole platform. */
    PlatformLoad load(ReadyNode server, MicroWorkload workload) throws IOException {
        return new PlatformLoad(installation, server.api(), server.jvm().elasticsearch(), "", workload);
    }

    String adminToken() {
        return adminToken;
    }

    /** The address of the first node's broker. */
    String kafka() throws IOException {
        return installation.processes().get(0).kafka();
    }

    /** Starts a node, and returns once it is ready. */
    ReadyNode serve(String name, String heap, String... options) throws IOException {
        List<String> jvmOptions = new ArrayList<>(jvmOptions(heap));
        List<String> arguments = new ArrayList<>(List.of(options));
        if (installation.processes().isEmpty()) {
            jvmOptions.add(BenchInstallation.OPEN_SERVERS);
        } else {
            arguments.addAll(List.of("--kafka", kafka()));
        }
        return ready(installation.serve(name, name, jvmOptions, arguments));
    }

    /** Starts a node on the embedded servers that users get, which no other node can reach. */
    ReadyNode serveAlone(String name, String heap, String... options) throws IOException {
        return ready(installation.serve(name, name, jvmOptions(heap), List.of(options)));
    }

    private ReadyNode ready(ChildJvm jvm) throws IOException {
        return new ReadyNode(jvm, jvm.awaitApi().as(adminToken));
    }

    void stop(ReadyNode node) {
        installation.stop(node.jvm());
    }

    /** Ends every node as {@code kill -9} does. Their data stays. */
    void killAll() {
        installation.killAll();
    }

    /** Runs a {@code licet} command to its end, and returns its standard output. */
    String run(String... arguments) throws IOException {
        return installation.run(jvmOptions("512m"), List.of(arguments));
    }

    /** Waits for a gauge to reach a goal, and returns its last reading. */
    long await(String what, long goal, BenchInstallation.ProgressGauge gauge) throws IOException {
        return installation.await(what, goal, STALL_TIMEOUT, gauge);
    }

    /** The user's options come last, so that they can override the heap. */
    private static List<String> jvmOptions(String heap) {
        return Stream.concat(
                        Stream.of("-Xmx" + heap),
                        Stream.of(StringUtils.split(System.getenv().getOrDefault("LICET_JAVA_OPTIONS", ""))))
                .toList();
    }

    @Override
    public void close() throws IOException {
        // The newest stops first, since a node needs the first one's broker to shut down cleanly.
        for (int last = installation.processes().size() - 1; last >= 0; last--) {
            installation.stop(installation.processes().get(last));
        }
        installation.close();
    }
}
