package licet.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.checker.ComplianceChecker;
import licet.launcher.serve.ServeOptions;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.KafkaSettings;
import licet.system.harness.Api;
import licet.system.harness.Brokers;
import licet.system.harness.Daemon;
import licet.system.harness.ElasticsearchCommand;
import licet.system.harness.LicetProcess;
import org.apache.commons.io.FileUtils;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** An installation on three nodes, in which every server and service is a process that can be killed. */
public final class Testbed implements AutoCloseable {
    static final String KAFKA = "kafka";
    static final String ELASTICSEARCH = "elasticsearch";

    /** One process with every service. */
    static final String ALL_SERVICES = "licet";

    private static final int PARTITIONS = 6;
    private static final String PREFIX = "faults-";
    private static final Path SETTINGS = LicetProcess.ROOT.resolve("deploy/settings");
    private static final Path JAR =
            LicetProcess.ROOT.resolve("launcher/target/licet.jar").toAbsolutePath();

    /** So many JVMs on one machine spend most of their time starting. */
    private static final List<String> LIGHT = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-Xms384m",
            "-Xmx384m");

    final Brokers brokers;
    final List<Daemon> daemons = new ArrayList<>();

    private final Hosts hosts;
    private final Path folder;
    private final Path logs;
    private final Tokens tokens;
    private final List<URI> elasticsearch = new ArrayList<>();
    private final List<Daemon> crashed = new ArrayList<>();
    private final Thread killer = new Thread(() -> Daemon.kill(daemons));
    private Cluster cluster;

    /** Starts with the brokers alone. Each process's output goes to a file in {@code logs}. */
    Testbed(Hosts hosts, Path folder, Path logs) throws Exception {
        this.hosts = hosts;
        this.folder = folder;
        FileUtils.deleteDirectory(logs.toFile());
        this.logs = Files.createDirectories(logs);
        tokens = new Tokens(Secret.create(folder.resolve("licet.secret")), Clock.systemUTC());
        brokers = new Brokers(hosts);
        write(withoutSecurity(SETTINGS.resolve("services/kafka.properties")), folder.resolve("client.properties"));
        Runtime.getRuntime().addShutdownHook(killer);
        for (int node = 1; node <= Hosts.NODES; node++) {
            Path settings = folder.resolve("kafka-" + node + ".properties");
            brokers.prepare(node, data(KAFKA, node), settings);
            add(KAFKA, node, java("-cp", JAR, "kafka.Kafka", settings)).start();
        }
    }

    /** Adds a node of Elasticsearch to each host, with the deployed settings for finding and losing the others. */
    void addElasticsearch() throws IOException {
        List<String> seeds = IntStream.rangeClosed(1, Hosts.NODES)
                .mapToObj(node -> text(hosts.address(node, 9300)))
                .toList();
        for (int node = 1; node <= Hosts.NODES; node++) {
            InetSocketAddress http = hosts.address(node, 9200);
            List<String> settings =
                    new ArrayList<>(Files.readAllLines(SETTINGS.resolve("elasticsearch/elasticsearch.yml")));
            settings.removeIf(line -> !line.matches("(cluster|transport|http)\\..*"));
            settings.addAll(List.of(
                    "node.name: node-" + node,
                    "network.host: " + http.getHostString(),
                    "discovery.seed_hosts: " + seeds,
                    "xpack.security.enabled: false"));
            add(
                            ELASTICSEARCH,
                            node,
                            ElasticsearchCommand.of(
                                    folder.resolve("elasticsearch-" + node),
                                    data(ELASTICSEARCH, node),
                                    settings,
                                    LIGHT))
                    .start();
            useElasticsearch(URI.create("http://" + text(http)));
        }
    }

    void useElasticsearch(URI url) {
        elasticsearch.add(url);
    }

    /** Adds replicas of a service, or of {@link #ALL_SERVICES}. */
    void addService(String service, int... nodes) throws IOException {
        for (int node : nodes) {
            InetSocketAddress address = address(service, node);
            List<String> command = java(
                    "-jar",
                    JAR,
                    "serve",
                    "--data",
                    data(service, node),
                    "--host",
                    address.getHostString(),
                    "--port",
                    address.getPort());
            command.addAll(serverOptions());
            if (!service.equals(ALL_SERVICES)) {
                command.addAll(List.of("--services", service));
            }
            add(service, node, command);
        }
    }

    /** The options with which a command reaches the installation. */
    List<String> serverOptions() {
        return List.of(
                "--secret-file",
                file("licet.secret").toString(),
                "--prefix",
                PREFIX,
                "--kafka-settings-file",
                file("client.properties").toString(),
                "--kafka",
                brokers.servers,
                "--elasticsearch",
                elasticsearch.stream().map(URI::toString).collect(Collectors.joining(",")));
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** Creates the topics, starts the services, and returns once all is ready. */
    void start() throws Exception {
        createTopics();
        restore();
    }

    void createTopics() throws IOException {
        eventually(brokers::assertWhole);
        cluster = connect(brokers.servers);
    }

    /** A connection to the installation that first knows of these brokers alone. */
    static Cluster connect(String servers) throws IOException {
        return Cluster.connect(
                new KafkaSettings(servers, PREFIX, Map.of(), PARTITIONS, null, Duration.ofDays(28), Map.of()));
    }

    /** Starts whatever is not running, and waits until every process is ready and every copy is complete. */
    void restore() throws Exception {
        patiently()
                .failFast(
                        "a process keeps ending; its log is in " + logs,
                        () -> crashed.stream().anyMatch(daemon -> Collections.frequency(crashed, daemon) > 2))
                .untilAsserted(() -> {
                    for (Daemon daemon : daemons) {
                        if (daemon.hasCrashed()) {
                            crashed.add(daemon);
                        }
                        daemon.start();
                    }
                    for (String service : ServeOptions.SERVICES) {
                        replicas(service)
                                .forEach(replica -> replica.get("/health/ready").ok());
                    }
                    assertShared(replicas(ComplianceChecker.NAME));
                    brokers.assertWhole();
                    if (!all(ELASTICSEARCH).isEmpty()) {
                        JsonNode health = askElasticsearch("/_cluster/health?master_timeout=1s")
                                .ok();
                        assertThat(health.get("number_of_nodes").asInt()).isEqualTo(Hosts.NODES);
                        assertThat(health.get("status").asText()).isEqualTo("green");
                    }
                });
        brokers.balance();
    }

    /** These checkers have all the partitions, and each has some. */
    static void assertShared(List<Api> checkers) {
        List<Integer> shares = checkers.stream()
                .map(checker -> (int) checker.metric("licet_checker_partitions"))
                .toList();
        assertThat(shares).doesNotContain(0);
        assertThat(shares.stream().mapToInt(share -> share).sum()).isEqualTo(PARTITIONS);
    }

    /** The processes that have ended by themselves since this was last asked. */
    List<Daemon> takeCrashed() {
        List<Daemon> all = Stream.concat(crashed.stream(), daemons.stream().filter(Daemon::hasCrashed))
                .toList();
        crashed.clear();
        return all;
    }

    Cluster cluster() {
        return cluster;
    }

    /** The node that is {@link Brokers#worstToLose worst to lose} for the checkers. */
    int worstToLose() throws Exception {
        return brokers.worstToLose(cluster.settings().name(Group.COMPLIANCE_CHECKER));
    }

    int elasticsearchMaster() {
        return Integer.parseInt(
                askElasticsearch("/_cat/master?h=node").text().strip().replace("node-", ""));
    }

    List<Daemon> all(String kind) {
        return daemons.stream().filter(daemon -> daemon.kind.equals(kind)).toList();
    }

    List<Daemon> on(int node) {
        return daemons.stream().filter(daemon -> daemon.node == node).toList();
    }

    Daemon one(String kind, int node) {
        return on(node).stream()
                .filter(daemon -> daemon.kind.equals(kind))
                .findFirst()
                .orElseThrow();
    }

    /** A client of each replica of a service, running or not. */
    List<Api> replicas(String service) {
        return daemons.stream()
                .filter(daemon -> daemon.kind.equals(service) || daemon.kind.equals(ALL_SERVICES))
                .map(this::api)
                .toList();
    }

    Api api(Daemon service) {
        return new Api(URI.create("http://" + text(address(service.kind, service.node))), tokens);
    }

    /** Waits until the assertions hold, through any failure to connect. The limit only ends a test that would hang. */
    public static void eventually(ThrowingRunnable assertions) {
        patiently().untilAsserted(assertions);
    }

    private static ConditionFactory patiently() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(4))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(400))
                .ignoreExceptions();
    }

    public static Properties withoutSecurity(Path file) throws IOException {
        Properties settings = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            settings.load(in);
        }
        settings.keySet().removeIf(key -> key.toString().matches("(ssl|security|authorizer|super)\\..*"));
        return settings;
    }

    public static void write(Properties settings, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
    }

    public static String text(InetSocketAddress address) {
        return address.getHostString() + ":" + address.getPort();
    }

    private Api.Reply askElasticsearch(String path) {
        return new Api(elasticsearch.get(0), null, null).get(path);
    }

    private InetSocketAddress address(String service, int node) {
        return hosts.address(node, 8081 + ServeOptions.SERVICES.indexOf(service));
    }

    private Path data(String kind, int node) throws IOException {
        return Files.createDirectories(hosts.disk(node).resolve(kind));
    }

    private Daemon add(String kind, int node, List<String> command) throws IOException {
        Daemon daemon = new Daemon(
                kind,
                node,
                data(kind, node),
                Stream.concat(hosts.enter(node).stream(), command.stream()).toList(),
                logs);
        daemons.add(daemon);
        return daemon;
    }

    private List<String> java(Object... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(LIGHT);
        // A process that is killed leaves its native libraries there.
        command.add("-Djava.io.tmpdir=" + folder);
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        return command;
    }

    @Override
    public void close() {
        if (cluster != null) {
            cluster.close();
        }
        brokers.close();
        Daemon.kill(daemons);
        Runtime.getRuntime().removeShutdownHook(killer);
    }
}
