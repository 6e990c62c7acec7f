package licet.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import licet.system.faults.Hosts;
import licet.system.faults.Testbed;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;

/** The three Kafka brokers of a {@link Testbed}, with the settings that are deployed, less their TLS. */
public final class Brokers implements AutoCloseable {
    public static final int PORT = 9092;

    private static final int CONTROLLER_PORT = 9093;
    private static final Path DEPLOYED = LicetProcess.ROOT.resolve("deploy/settings/kafka/server.properties");
    private static final String OFFSETS = "__consumer_offsets";

    public final String servers;

    private final Hosts hosts;
    private final String clusterId = Uuid.randomUuid().toString();
    private final Admin admin;

    public Brokers(Hosts hosts) {
        this.hosts = hosts;
        servers = everyNode(node -> address(node, PORT));
        admin = Admin.create(Map.of(
                "bootstrap.servers",
                servers,
                "metadata.max.age.ms",
                2_000,
                "request.timeout.ms",
                5_000,
                "default.api.timeout.ms",
                10_000));
    }

    /** Formats a broker's folder, and writes its settings to a file. */
    public void prepare(int node, Path data, Path file) throws Exception {
        Properties settings = Testbed.withoutSecurity(DEPLOYED);
        String listeners = "BROKER://" + address(node, PORT) + ",CONTROLLER://" + address(node, CONTROLLER_PORT);
        settings.putAll(Map.of(
                "node.id", Integer.toString(node),
                "controller.quorum.voters", everyNode(voter -> voter + "@" + address(voter, CONTROLLER_PORT)),
                "log.dirs", data.toString(),
                "listeners", listeners,
                "advertised.listeners", listeners,
                "listener.security.protocol.map", "BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "log.cleaner.dedupe.buffer.size", Integer.toString(8 << 20)));
        Testbed.write(settings, file);
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(node)
                .setClusterId(clusterId)
                .addDirectory(data.toString())
                .setMetadataLogDirectory(data.toString())
                .setControllerListenerName("CONTROLLER")
                .run();
    }

    /** Every broker is there, and every copy is in sync. */
    public void assertWhole() throws ExecutionException, InterruptedException {
        assertThat(admin.describeCluster().nodes().get()).hasSize(Hosts.NODES);
        assertThat(partitions(admin.listTopics(new ListTopicsOptions().listInternal(true))
                        .names()
                        .get()))
                .allMatch(partition -> partition.isr().size() == Hosts.NODES);
    }

    /** Gives a broker that has returned its share of the leaders, as Kafka would within five minutes. */
    public void balance() throws ExecutionException, InterruptedException {
        admin.electLeaders(ElectionType.PREFERRED, null).partitions().get();
    }

    /**
     * The node whose loss takes longest to get over: that of the active controller, which is here made the group's
     * coordinator too. The controller, the coordinator and the group's member are then replaced one after another.
     */
    public int worstToLose(String group) throws ExecutionException, InterruptedException {
        int controller = admin.describeMetadataQuorum().quorumInfo().get().leaderId();
        int partition =
                Utils.abs(group.hashCode()) % partitions(Set.of(OFFSETS)).size();
        List<Integer> replicas = IntStream.range(0, Hosts.NODES)
                .mapToObj(i -> (controller - 1 + i) % Hosts.NODES + 1)
                .toList();
        admin.alterPartitionReassignments(Map.of(
                        new TopicPartition(OFFSETS, partition), Optional.of(new NewPartitionReassignment(replicas))))
                .all()
                .get();
        Testbed.eventually(() -> {
            balance();
            assertThat(admin.describeConsumerGroups(List.of(group))
                            .all()
                            .get()
                            .get(group)
                            .coordinator())
                    .extracting(Node::id)
                    .isEqualTo(controller);
        });
        return controller;
    }

    public int leader(TopicPartition partition) throws ExecutionException, InterruptedException {
        return partitions(Set.of(partition.topic()))
                .get(partition.partition())
                .leader()
                .id();
    }

    private List<TopicPartitionInfo> partitions(Set<String> topics) throws ExecutionException, InterruptedException {
        return admin.describeTopics(topics).allTopicNames().get().values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
    }

    private String address(int node, int port) {
        return Testbed.text(hosts.address(node, port));
    }

    private static String everyNode(IntFunction<String> text) {
        return IntStream.rangeClosed(1, Hosts.NODES).mapToObj(text).collect(Collectors.joining(","));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
