package licet.launcher.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import licet.policy.model.Refusal;
import licet.runtime.kafka.ClientTuning;
import licet.runtime.kafka.KafkaSettings;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;

/** One KRaft broker and controller, in this process, on loopback. */
public final class EmbeddedKafka implements AutoCloseable {
    /** Its folder's name in a data folder. */
    public static final String FOLDER = "kafka";

    private final KafkaRaftServer server;
    private final BrokerLogin login;
    private final @Nullable String openAddress;

    /** Starts the broker that users get, and returns once it takes requests. Every port asks for a new password. */
    public static EmbeddedKafka secured(Path folder) throws IOException {
        return secured(folder, null, Map.of());
    }

    /** The same, with one more port, on which anybody reaches the public ones of these topics. Port 0 picks a free one. */
    public static EmbeddedKafka secured(Path folder, int openPort, KafkaSettings names) throws IOException {
        return secured(folder, address(openPort), OpenPortAuthorizer.settings(names));
    }

    private static EmbeddedKafka secured(Path folder, @Nullable String open, Map<String, String> more)
            throws IOException {
        String password = Passwords.random();
        String own = address(0);
        String controller = address(0);
        Map<String, String> config = new HashMap<>(more);
        config.put(
                "listeners",
                "LICET://" + own + ",CONTROLLER://" + controller + (open == null ? "" : ",OPEN://" + open));
        config.put("listener.security.protocol.map", "LICET:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT,OPEN:PLAINTEXT");
        config.put("controller.quorum.voters", "1@" + controller);
        config.put("inter.broker.listener.name", "LICET");
        // Only root can listen in on loopback, so the password needs no encryption, and reads keep their zero copy.
        config.put("sasl.enabled.mechanisms", "PLAIN");
        config.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        config.put("sasl.mechanism.controller.protocol", "PLAIN");
        String users = "%s user_%s=\"%s\";".formatted(BrokerLogin.loginModule(password), Passwords.USER, password);
        config.put("listener.name.licet.plain.sasl.jaas.config", users);
        config.put("listener.name.controller.plain.sasl.jaas.config", users);
        // With no second copy, only the disk keeps a record through a power cut. This holds for every topic, old or
        // new.
        // Syncing only the inputs would not do: a group's offset could outlive the results that it stands for.
        config.put("log.flush.interval.messages", "1");
        return new EmbeddedKafka(folder, new BrokerLogin(own, password), open, Uuid.randomUuid(), config);
    }

    /** Starts a broker that stands for a cluster in tests and benchmarks: it asks for no password, and does not sync. */
    public static EmbeddedKafka open(Path folder, int port) throws IOException {
        return new EmbeddedKafka(folder, port, Uuid.randomUuid(), Map.of());
    }

    /** An open node of the given cluster, with settings that override the usual ones. */
    public EmbeddedKafka(Path folder, int port, Uuid cluster, Map<String, String> overrides) throws IOException {
        this(folder, address(port), cluster, overrides);
    }

    private EmbeddedKafka(Path folder, String address, Uuid cluster, Map<String, String> overrides) throws IOException {
        this(folder, new BrokerLogin(address, null), address, cluster, overrides);
    }

    private EmbeddedKafka(
            Path folder, BrokerLogin login, @Nullable String openAddress, Uuid cluster, Map<String, String> overrides)
            throws IOException {
        this.login = login;
        this.openAddress = openAddress;
        String logs = Files.createDirectories(folder).toAbsolutePath().toString();
        if (logs.contains(",")) {
            throw new Refusal("--data", "Kafka cannot keep its data under a path with a comma: " + logs);
        }
        String controller = address(0);
        Map<String, String> config = new HashMap<>();
        config.put("process.roles", "broker,controller");
        config.put("node.id", "1");
        config.put("log.dirs", logs);
        config.put("listeners", "PLAINTEXT://" + login.address() + ",CONTROLLER://" + controller);
        config.put("controller.listener.names", "CONTROLLER");
        config.put("controller.quorum.voters", "1@" + controller);
        config.put("offsets.topic.replication.factor", "1");
        config.put("offsets.topic.num.partitions", "1");
        config.put("transaction.state.log.replication.factor", "1");
        config.put("transaction.state.log.min.isr", "1");
        config.put("transaction.state.log.num.partitions", "1");
        config.put("share.coordinator.state.topic.replication.factor", "1");
        config.put("share.coordinator.state.topic.min.isr", "1");
        config.put("group.initial.rebalance.delay.ms", "0");
        config.put("log.cleaner.dedupe.buffer.size", Integer.toString(32 << 20));
        config.put("log.cleaner.backoff.ms", "5000");
        config.put("log.retention.check.interval.ms", "5000");
        config.put("socket.receive.buffer.bytes", Integer.toString(ClientTuning.SYSTEMS_BUFFER));
        config.put("socket.send.buffer.bytes", Integer.toString(ClientTuning.SYSTEMS_BUFFER));
        config.putAll(overrides);
        try {
            KafkaConfig settings = new KafkaConfig(config, false);
            format(folder, logs, cluster, settings.nodeId());
            server = new KafkaRaftServer(settings, Time.SYSTEM);
            server.startup();
        } catch (Exception e) {
            throw new IOException("Kafka did not start in " + folder + ": " + e.getMessage(), e);
        }
    }

    public BrokerLogin login() {
        return login;
    }

    /** The host and port that ask for no password, if it has such a port. */
    public Optional<String> openAddress() {
        return Optional.ofNullable(openAddress);
    }

    private static String address(int port) throws IOException {
        return Ports.LOOPBACK + ":" + (port == 0 ? Ports.free() : port);
    }

    private static void format(Path folder, String logs, Uuid cluster, int node) throws Exception {
        if (!Files.exists(folder.resolve("meta.properties"))) {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(node)
                    .setClusterId(cluster.toString())
                    .addDirectory(logs)
                    .setMetadataLogDirectory(logs)
                    .setControllerListenerName("CONTROLLER")
                    .run();
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
