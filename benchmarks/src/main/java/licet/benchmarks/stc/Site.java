package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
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
final class Site implements AutoCloseable {
    static final String MAIN = "licet.launcher.Main";

    final Product product;
    final Path folder;
    final Path logs;
    final String kafka;
    final Admin admin;
    final @Nullable Child servers;
    private final @Nullable Http elasticsearch;
    private final AtomicBoolean warm = new AtomicBoolean();
    private volatile boolean ending;

    /** {@code folder} is the run's own, and empty. */
    Site(Product product, boolean indexing, Path folder, Path logs) throws IOException {
        this.product = product;
        this.folder = folder;
        this.logs = logs;
        String brokers = product.kafka();
        Product.Index index = product.elasticsearch();
        Child embedded = null;
        if (brokers == null) {
            // The service is there because a process must have one. It stays idle, since no job uses the default names.
            boolean both = indexing && index == null;
            embedded = new Child(
                    "kafka",
                    product,
                    List.of(
                            "-Xmx1g",
                            MAIN,
                            "serve",
                            "--port",
                            "0",
                            "--kafka-port",
                            "0",
                            "--data",
                            folder.resolve("servers").toString(),
                            "--services",
                            both ? Setup.INDEXER : Setup.INGEST),
                    Map.of(),
                    logs.resolve("servers.log"));
            try {
                embedded.await("Licet is ready at (\\S+)");
            } catch (IOException e) {
                embedded.close();
                throw e;
            }
            brokers = embedded.await("Kafka is at (\\S+)");
            index = both
                    ? new Product.Index(URI.create(embedded.await("Elasticsearch is at (\\S+)")), null, null)
                    : index;
        }
        servers = embedded;
        kafka = brokers;
        elasticsearch = index == null ? null : Http.of(index);
        try {
            admin = Admin.create(settings(Product.Client.ADMIN));
        } catch (KafkaException e) {
            throw new IOException(
                    "--kafka " + kafka + ": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    Http elasticsearch() {
        return requireNonNull(elasticsearch);
    }

    Map<String, Object> settings(Product.Client client) {
        return new HashMap<>(product.settings(client, kafka));
    }

    Producer<byte[], byte[]> producer(Product.Client client, Map<String, Object> more) {
        Map<String, Object> settings = settings(client);
        settings.putAll(more);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    int brokers() throws IOException {
        return Background.await(admin.describeCluster().nodes()).size();
    }

    /** One copy of the topics with a prefix. */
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

    /** The room for one copy of a job's data on the user's servers, if they keep as many copies as Licet asks for by default. */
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
        List<Integer> brokers = Background.await(admin.describeCluster().nodes()).stream()
                .map(Node::id)
                .toList();
        return Background.await(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
                .flatMap(byPath -> byPath.values().stream())
                .toList();
    }

    /** Deletes the topics, consumer groups, indices and templates whose names start with a prefix. */
    void remove(String prefix) throws IOException {
        if (elasticsearch != null && (product.elasticsearch() != null || !isGoing())) {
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
        if (isGoing()) {
            return;
        }
        Background.await(admin.deleteTopics(Background.await(admin.listTopics().names()).stream()
                        .filter(name -> name.startsWith(prefix))
                        .toList())
                .all());
        // A group that still has the member of a killed process cannot be deleted. Without offsets, it goes when that
        // member does.
        Background.await(
                admin.deleteConsumerGroups(Background.await(admin.listGroups().all()).stream()
                                .map(GroupListing::groupId)
                                .filter(name -> name.startsWith(prefix))
                                .toList())
                        .all()
                        .toCompletionStage()
                        .exceptionally(occupied -> null)
                        .toCompletableFuture());
    }

    /** Embedded servers go with all their data, and Ctrl-C may have reached them already. */
    private boolean isGoing() {
        return servers != null && (ending || !servers.process.isAlive());
    }

    /** Whether no warm-up has run against these servers yet. True only once. */
    boolean takeCold() {
        return !warm.getAndSet(true);
    }

    /** Tells that the run is over. */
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
        if (servers != null) {
            servers.close();
        }
    }
}
