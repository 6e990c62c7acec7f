package licet.system.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import licet.launcher.Main;
import licet.launcher.serve.Platform;
import licet.launcher.serve.ServeOptions;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.runtime.http.Route;
import picocli.CommandLine;

/** An installation with topics, indices and a secret of its own on the shared servers, whose nodes run in this process. */
public final class Installation implements AutoCloseable {
    private static final AtomicInteger COUNT = new AtomicInteger();

    public final String prefix = "t" + COUNT.incrementAndGet() + "-";
    public final Servers servers = Servers.shared();
    public final Path folder = Files.createDirectories(servers.folder.resolve(prefix));
    public final Path secretFile = folder.resolve("licet.secret");
    public final Tokens tokens = new Tokens(Secret.create(secretFile), Clock.systemUTC());
    public final Topics topics = new Topics(servers.kafka, prefix);

    /** The routes of the nodes that have been started. */
    public final Set<Route> routes = new HashSet<>();

    /** The clock of the nodes that are started from now on. */
    public Clock clock = Clock.systemUTC();

    private final Map<String, Platform> nodes = new HashMap<>();

    public Installation() throws IOException {}

    /** The arguments of {@code licet serve} for a node. A node of the same name has the same data folder. */
    public List<String> arguments(String node, Object... more) {
        Stream<Object> own = Stream.of(
                "--data",
                folder.resolve(node),
                "--secret-file",
                secretFile,
                "--port",
                0,
                "--prefix",
                prefix,
                "--kafka",
                servers.kafka);
        boolean ownElasticsearch = Arrays.asList(more).contains("--elasticsearch");
        Stream<Object> index = ownElasticsearch ? Stream.of() : Stream.of("--elasticsearch", servers.elasticsearch);
        return Stream.of(own, index, Arrays.stream(more))
                .flatMap(words -> words)
                .map(Object::toString)
                .toList();
    }

    /** Starts a node, and returns an admin's client once it is ready. */
    public Api start(String node, Object... more) throws IOException {
        ServeOptions options = new ServeOptions();
        Main.configure(new CommandLine(options)).parseArgs(arguments(node, more).toArray(String[]::new));
        Platform platform = new Platform(options, clock);
        nodes.put(node, platform);
        Platform.Access access = platform.start();
        routes.addAll(access.routes());
        return new Api(access.url(), tokens);
    }

    public void stop(String node) {
        nodes.remove(node).close();
    }

    @Override
    public void close() {
        topics.close();
        nodes.values().parallelStream().forEach(Platform::close);
    }
}
