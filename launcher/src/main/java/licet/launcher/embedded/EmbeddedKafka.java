package licet.launcher.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import licet.policy.model.Refusal;
import licet.runtime.kafka.Cluster;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** One KRaft broker and controller, in this process, on loopback. */
public final class EmbeddedKafka implements AutoCloseable {
    private final KafkaRaftServer server;
    private final String address;

    /** Returns once it takes requests. Port 0 picks a free one. */
    public EmbeddedKafka(Path folder, int port) throws IOException {
        this(folder, port, Uuid.randomUuid(), Map.of());
    }

    /** A node of the given cluster, with settings that override the usual ones. */
    public EmbeddedKafka(Path folder, int port, Uuid cluster, Map<String, String> overrides) throws IOException {
        String logs = Files.createDirectories(folder).toAbsolutePath().toString();
        if (logs.contains(",")) {
            throw new Refusal("--data", "Kafka cannot keep its data under a path with a comma: " + logs);
        }
        address = Ports.LOOPBACK + ":" + (port == 0 ? Ports.free() : port);
        String controller = Ports.LOOPBACK + ":" + Ports.free();
        Map<String, String> config = new HashMap<>();
        config.put("process.roles", "broker,controller");
        config.put("node.id", "1");
        config.put("log.dirs", logs);
        config.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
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
        config.put("socket.receive.buffer.bytes", Integer.toString(Cluster.SYSTEMS_BUFFER));
        config.put("socket.send.buffer.bytes", Integer.toString(Cluster.SYSTEMS_BUFFER));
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

    /** Its host and port. */
    public String address() {
        return address;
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
