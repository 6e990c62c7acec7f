package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.BenchInstallation;
import licet.benchmarks.harness.ChildJvm;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.ProgressLog;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The Kafka and Elasticsearch of a run: the user's, or embedded ones in a process that does nothing else. */
final class BenchServers implements AutoCloseable {

    final ProductUnderTest product;
    final Path folder;
    final Path logs;
    final String kafka;
    final Admin admin;

    /** The process of the embedded servers, or null if the user's are used. */
    final @Nullable ChildJvm embedded;

    private final BenchInstallation installation;
    private final @Nullable HttpEndpoint elasticsearch;
    private final AtomicBoolean warm = new AtomicBoolean();
    private volatile boolean ending;

    /** Starts the servers, or connects to them. {@code folder} must be empty, and belong to this run alone. */
    BenchServers(ProductUnderTest product, boolean indexing, Path folder, Path logs, ProgressLog progress)
            throws IOException {
        this.product = product;
        this.folder = folder;
        this.logs = logs;
        installation = new BenchInstallation(
                new BenchInstallation.JvmTemplate(product.jar(), product.jvmOptions(), Map.of()),
                folder,
                logs,
                progress);
        String brokers = product.kafka();
        ProductUnderTest.ElasticsearchAccess access = product.elasticsearch();
        HttpEndpoint index =
                access == null ? null : new HttpEndpoint(access.url(), access.authorization(), access.tls());
        if (brokers == null) {
            boolean withElasticsearch = indexing && index == null;
            embedded = startEmbedded(installation, withElasticsearch);
            brokers = embedded.kafka();
            index = withElasticsearch ? embedded.elasticsearch() : index;
        } else {
            embedded = null;
        }
        kafka = brokers;
        elasticsearch = index;
        try {
            admin = Admin.create(settings(ProductUnderTest.KafkaClientKind.ADMIN));
        } catch (KafkaException e) {
            throw new IOException(
                    "--kafka " + kafka + ": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    private static ChildJvm startEmbedded(BenchInstallation installation, boolean withElasticsearch)
            throws IOException {
        // A process must run at least one service. This one stays idle, because no subtask uses the default topics.
        String service = withElasticsearch ? ProcessLayout.INDEXER : ProcessLayout.INGEST;
        ChildJvm jvm = installation.serve(
                "kafka", "servers", List.of("-Xmx1g", BenchInstallation.OPEN_SERVERS), List.of("--services", service));
        try {
            jvm.awaitApi();
        } catch (IOException e) {
            installation.stopAll();
            throw e;
        }
        return jvm;
    }

    HttpEndpoint elasticsearch() {
        return requireNonNull(elasticsearch);
    }

    Map<String, Object> settings(ProductUnderTest.KafkaClientKind client) {
        return new HashMap<>(product.settings(client, kafka));
    }

    Producer<byte[], byte[]> producer(ProductUnderTest.KafkaClientKind client, Map<String, Object> more) {
        Map<String, Object> settings = settings(client);
        settings.putAll(more);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    int brokers() throws IOException {
        return BackgroundWork.await(admin.describeCluster().nodes()).size();
    }

    /** The size of the topics whose names start with a prefix, counting one replica of each partition. */
    long topicBytes(String prefix) throws IOException {
        return logFolders().stream()
                .flatMap(logFolder -> logFolder.replicaInfos().entrySet().stream())
                .filter(replica -> replica.getKey().topic().startsWith(prefix))
                .collect(Collectors.toMap(
                        Map.Entry::getKey, replica -> replica.getValue().size(), Math::max))
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    /** How many bytes of data the user's servers can still take, if they keep Licet's default number of replicas. */
    double room() throws IOException {
        double topics = logFolders().stream()
                        .mapToDouble(logFolder -> logFolder.usableBytes().orElse(Long.MAX_VALUE))
                        .sum()
                / Math.min(3, brokers());
        if (elasticsearch == null) {
            return topics;
        }
        JsonNode nodes = elasticsearch.json("/_cluster/stats").path("nodes");
        return Math.min(
                topics,
                nodes.at("/fs/available_in_bytes").asDouble()
                        / Math.min(2, nodes.at("/count/total").asInt()));
    }

    private List<LogDirDescription> logFolders() throws IOException {
        List<Integer> brokers = BackgroundWork.await(admin.describeCluster().nodes()).stream()
                .map(Node::id)
                .toList();
        return BackgroundWork.await(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
                .flatMap(byPath -> byPath.values().stream())
                .toList();
    }

    /** Deletes the topics, consumer groups, indices and templates whose names start with a prefix. */
    void remove(String prefix) throws IOException {
        if (elasticsearch != null && (product.elasticsearch() != null || !isBeingDiscarded())) {
            dropIndices(prefix);
            for (JsonNode template : elasticsearch
                    .json("/_index_template?filter_path=index_templates.name")
                    .path("index_templates")) {
                if (template.path("name").asText().startsWith(prefix)) {
                    elasticsearch.json(
                            "DELETE",
                            "/_index_template/" + template.path("name").asText(),
                            "");
                }
            }
        }
        if (isBeingDiscarded()) {
            return;
        }
        BackgroundWork.await(
                admin.deleteTopics(BackgroundWork.await(admin.listTopics().names()).stream()
                                .filter(name -> name.startsWith(prefix))
                                .toList())
                        .all());
        // Kafka refuses to delete a group while a killed process still counts as a member. That is harmless: the group
        // has no offsets left, so it disappears when the member's session expires.
        BackgroundWork.await(admin.deleteConsumerGroups(
                        BackgroundWork.await(admin.listGroups().all()).stream()
                                .map(GroupListing::groupId)
                                .filter(name -> name.startsWith(prefix))
                                .toList())
                .all()
                .toCompletionStage()
                .exceptionally(occupied -> null)
                .toCompletableFuture());
    }

    /**
     * Whether the embedded servers are about to be deleted with all their data, or Ctrl-C has already stopped them.
     * Nothing needs to be removed from them then.
     */
    private boolean isBeingDiscarded() {
        return embedded != null && (ending || !embedded.process().isAlive());
    }

    /** Returns true on the first call only, so that just one caller warms these servers up. */
    boolean claimWarmUp() {
        return !warm.getAndSet(true);
    }

    /** Notes that the run is over, so that {@link #remove} skips servers that are about to be deleted. */
    void end() {
        ending = true;
    }

    void dropIndices(String prefix) throws IOException {
        for (JsonNode index :
                elasticsearch().json("/_resolve/index/" + prefix + "*").path("indices")) {
            elasticsearch().json("DELETE", "/" + index.path("name").asText(), "");
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ofSeconds(1));
        installation.stopAll();
    }
}
