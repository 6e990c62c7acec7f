package licet.runtime.monitoring;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Asks Kafka for its {@link KafkaState}. What one broker does not tell leaves the rest standing. */
final class KafkaSurvey {
    private final Cluster cluster;
    private final KafkaWatch watch;
    private final InstantSource clock;
    private final Admin admin;
    private Offsets formerEnds = Offsets.NONE;

    KafkaSurvey(Cluster cluster, KafkaWatch watch, InstantSource clock) {
        this.clock = clock;
        this.cluster = cluster;
        this.watch = watch;
        admin = watch.admin;
    }

    synchronized KafkaState take() {
        Collection<Node> brokers =
                watch.isReady() ? told(admin.describeCluster().nodes()).orElse(List.of()) : List.of();
        if (brokers.isEmpty()) {
            return KafkaState.UNREACHABLE;
        }
        var folders =
                admin.describeLogDirs(brokers.stream().map(Node::id).toList()).descriptions();
        var topics = admin.describeTopics(
                        Stream.of(Topic.values()).map(cluster::name).toList())
                .allTopicNames();
        List<KafkaState.Stage> stages = stages();
        List<TopicPartitionInfo> partitions = told(topics).orElse(Map.of()).values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
        List<Disk> disks = new ArrayList<>();
        new TreeMap<>(folders)
                .forEach((broker, answer) -> told(answer)
                        .flatMap(all -> fullest(broker, all.values()))
                        .ifPresent(disks::add));
        return new KafkaState(
                brokers.size(),
                (int) partitions.stream()
                        .filter(partition ->
                                partition.isr().size() < partition.replicas().size())
                        .count(),
                (int) partitions.stream()
                        .filter(partition ->
                                partition.leader() == null || partition.leader().isEmpty())
                        .count(),
                disks,
                stages);
    }

    private static Optional<Disk> fullest(int broker, Collection<LogDirDescription> folders) {
        return folders.stream()
                .filter(folder -> folder.totalBytes().isPresent())
                .map(folder -> new Disk(
                        "broker " + broker,
                        folder.usableBytes().orElse(0),
                        folder.totalBytes().orElse(0)))
                .min(Comparator.comparingLong(Disk::freeBytes));
    }

    private List<KafkaState.Stage> stages() {
        Map<Group, Future<Map<TopicPartition, OffsetAndMetadata>>> commits = new EnumMap<>(Group.class);
        Stream.of(Group.values())
                .forEach(group -> commits.put(
                        group,
                        admin.listConsumerGroupOffsets(cluster.settings().name(group))
                                .partitionsToOffsetAndMetadata()));
        ListOffsetsResult first = offsets(OffsetSpec.earliest());
        ListOffsetsResult last = offsets(OffsetSpec.latest());
        var configs = admin.describeConfigs(
                        Stream.of(Topic.values()).map(this::resource).toList())
                .values();
        Offsets starts = known(first);
        Offsets ends = known(last);
        List<KafkaState.Stage> stages = new ArrayList<>();
        Stream.of(Group.values()).forEach(group -> {
            var committed = told(requireNonNull(commits.get(group)));
            for (Topic topic : group.inputs()) {
                Map<TopicPartition, Long> next = new HashMap<>();
                for (TopicPartition partition : cluster.partitions(topic)) {
                    long offset = committed
                            .map(all -> all.get(partition))
                            .map(OffsetAndMetadata::offset)
                            .orElse(0L);
                    next.put(partition, Math.max(offset, starts.of(partition)));
                }
                boolean known = committed.isPresent() && ends.next().keySet().containsAll(next.keySet());
                stages.add(new KafkaState.Stage(
                        group.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                        topic.defaultName(),
                        known ? new Offsets(next).behind(ends.only(cluster.name(topic))) : null,
                        known ? age(next) : 0,
                        told(requireNonNull(configs.get(resource(topic))))
                                .flatMap(KafkaSurvey::retention)
                                .orElse(null)));
            }
        });
        formerEnds = ends;
        return stages;
    }

    /** Reads the oldest record only where it was there at the survey before, so a group that keeps up costs no read. */
    private long age(Map<TopicPartition, Long> next) {
        Map<TopicPartition, Long> overdue = new HashMap<>(next);
        overdue.entrySet().removeIf(place -> place.getValue() >= formerEnds.of(place.getKey()));
        long now = clock.millis();
        return overdue.isEmpty() ? 0 : (now - Math.min(now, oldest(overdue))) / 1_000;
    }

    private long oldest(Map<TopicPartition, Long> places) {
        Map<String, Object> config =
                cluster.settings().clientSettings(Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest"));
        // Kafka then sends one batch of one partition at a time.
        config.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1);
        KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        long oldest = Long.MAX_VALUE;
        try {
            consumer.assign(places.keySet());
            places.forEach(consumer::seek);
            Deadline deadline = Deadline.in(Duration.ofSeconds(3));
            while (consumer.paused().size() < places.size() && !deadline.hasPassed()) {
                ConsumerRecords<byte[], byte[]> batch = consumer.poll(Duration.ofMillis(100));
                for (ConsumerRecord<byte[], byte[]> record : batch) {
                    oldest = record.timestamp() < 0 ? oldest : Math.min(oldest, record.timestamp());
                }
                consumer.pause(batch.partitions());
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
        return oldest;
    }

    private static Optional<Long> retention(Config config) {
        long millis = Long.parseLong(config.get(TopicConfig.RETENTION_MS_CONFIG).value());
        boolean expires =
                config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value().contains(TopicConfig.CLEANUP_POLICY_DELETE);
        return expires && millis >= 0 ? Optional.of(millis / 1_000) : Optional.empty();
    }

    private ListOffsetsResult offsets(OffsetSpec which) {
        return admin.listOffsets(partitions().collect(Collectors.toMap(partition -> partition, partition -> which)));
    }

    private Offsets known(ListOffsetsResult answer) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        partitions()
                .forEach(partition -> told(answer.partitionResult(partition))
                        .ifPresent(found -> offsets.put(partition, found.offset())));
        return new Offsets(offsets);
    }

    private Stream<TopicPartition> partitions() {
        return Stream.of(Topic.values()).flatMap(topic -> cluster.partitions(topic).stream());
    }

    private ConfigResource resource(Topic topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, cluster.name(topic));
    }

    private static <T> Optional<T> told(Future<T> answer) {
        try {
            return Optional.of(Unavailable.await(answer, KafkaWatch.PATIENCE, "Kafka does not answer"));
        } catch (Unavailable e) {
            return Optional.empty();
        }
    }
}
