package licet.runtime.kafka;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** This installation's topics on a Kafka cluster, and clients for them. Safe to share between threads. */
public final class Cluster implements TopicLayout, AutoCloseable {
    /** Room for a record of the largest size after its terms are spelled in full and a result is added. */
    public static final int MAX_MESSAGE_BYTES = 8 << 20;

    static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final int GATHERED_BYTES = 1 << 20;

    /** Long enough for what was gathered to leave in one request. */
    private static final int GATHERED_MILLIS = 5;

    private final KafkaSettings settings;
    private final Admin admin;
    private final Map<Topic, TopicDescription> topics;
    private final int partitions;
    private final Producer<byte[], byte[]> producer;
    private final Producer<byte[], byte[]> gatheringProducer;
    private final Producer<byte[], byte[]> bulkProducer;

    private Cluster(KafkaSettings settings, Admin admin, Map<Topic, TopicDescription> topics) {
        this.settings = settings;
        this.admin = admin;
        this.topics = new ConcurrentHashMap<>(topics);
        partitions = description(Topic.CONSENTS).partitions().size();
        producer = producer(Map.of());
        gatheringProducer = producer(Map.of(ProducerConfig.LINGER_MS_CONFIG, GATHERED_MILLIS));
        bulkProducer = producer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 250));
    }

    /** Connects, and creates the topics that are missing. */
    public static Cluster connect(KafkaSettings settings) throws IOException {
        Admin admin = admin(settings);
        try {
            return new Cluster(settings, admin, new TopicSetup(admin, settings).run());
        } catch (IOException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    private static Admin admin(KafkaSettings settings) throws IOException {
        try {
            return Admin.create(settings.clientSettings(ClientTuning.connection()));
        } catch (KafkaException e) {
            throw new IOException(
                    "--kafka " + settings.servers() + ": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    /** Whether an installation has been set up under these names. Creates nothing. */
    public static boolean exists(KafkaSettings settings) throws IOException {
        Admin admin = admin(settings);
        try {
            return Unavailable.await(
                            admin.listTopics().names(), PATIENCE, "Kafka at " + settings.servers() + " does not answer")
                    .contains(settings.name(Topic.REGISTRY));
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    public KafkaSettings settings() {
        return settings;
    }

    @Override
    public String name(Topic topic) {
        return description(topic).name();
    }

    /** Differs between a topic and another that was later created under its name. */
    public String id(Topic topic) {
        return description(topic).topicId().toString();
    }

    /** The number of copies that the consent log has. */
    public int replication() {
        return description(Topic.CONSENTS).partitions().get(0).replicas().size();
    }

    /** The {@code min.insync.replicas} of a topic with so many copies: two, if that still lets one broker fail. */
    public static String inSyncCopies(int replication) {
        return replication >= 3 ? "2" : "1";
    }

    @Override
    public int partitions() {
        return partitions;
    }

    public List<TopicPartition> partitions(Topic topic) {
        return description(topic).partitions().stream()
                .map(partition -> new TopicPartition(name(topic), partition.partition()))
                .toList();
    }

    /** Writes one record, and returns its offset once Kafka has it durably. */
    public long append(ProducerRecord<byte[], byte[]> record) {
        return Unavailable.await(producer.send(record), PATIENCE, "Kafka did not store a record of " + record.topic())
                .offset();
    }

    /** Writes some records in any order, and returns once Kafka has them durably. */
    public void append(List<ProducerRecord<byte[], byte[]>> records) {
        Outbox outbox = outbox();
        records.forEach(outbox::add);
        outbox.awaitStored();
    }

    /** Starts a batch of writes. */
    public Outbox outbox() {
        return new Outbox(producer, bulkProducer, 0);
    }

    /** Starts a batch of many writes that are at hand. They are held back, and sent some thousands at a time. */
    public Outbox gatheringOutbox() {
        return new Outbox(gatheringProducer, gatheringProducer, GATHERED_BYTES);
    }

    /** Starts a large batch of writes that each partition stores in the order in which they are added. */
    public Outbox orderedOutbox() {
        return new Outbox(bulkProducer, bulkProducer, 0);
    }

    public Producer<byte[], byte[]> producer(Map<String, Object> more) {
        Map<String, Object> config = new HashMap<>(ClientTuning.producer());
        config.putAll(ClientTuning.connection());

        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);

        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 15_000);
        config.putAll(more);
        return new KafkaProducer<>(
                settings.clientSettings(config), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer of all partitions of a topic, in no group. */
    public KafkaConsumer<byte[], byte[]> follower(Topic topic) {
        KafkaConsumer<byte[], byte[]> consumer = consumer(Map.of());
        consumer.assign(partitions(topic));
        return consumer;
    }

    /** A consumer with Licet's settings and some more. */
    public KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> more) {
        Map<String, Object> config = new HashMap<>(ClientTuning.consumer());
        config.putAll(ClientTuning.connection());

        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.putAll(more);
        return new BoundedConsumer(settings.clientSettings(config));
    }

    /** The offsets past everything acknowledged so far, even behind a transaction that is still open. */
    public Offsets ends(Topic... wanted) {
        return askEnds(wanted).get();
    }

    /** Asks for {@link #ends} now, and waits for the answer only when it is wanted. */
    public Supplier<Offsets> askEnds(Topic... wanted) {
        return ask(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED, wanted);
    }

    /** The offsets of the oldest records that have not expired. */
    public Offsets starts(Topic topic) {
        return ask(OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED, topic)
                .get();
    }

    /** The offsets of the first records that arrived at or after a time. */
    public Offsets since(long time, Topic... wanted) {
        Map<TopicPartition, Long> next = new HashMap<>(ends(wanted).next());
        await(admin.listOffsets(next.keySet().stream()
                                .collect(Collectors.toMap(
                                        partition -> partition,
                                        partition -> OffsetSpec.forTimestamp(Math.max(0, time)))))
                        .all())
                .forEach((partition, first) ->
                        next.merge(partition, first.offset(), (end, found) -> found < 0 ? end : found));
        return new Offsets(next);
    }

    /** The offsets up to which a topic can be read now, which lie before any open transaction. */
    public Offsets stableEnds(Topic topic) {
        return ask(OffsetSpec.latest(), IsolationLevel.READ_COMMITTED, topic).get();
    }

    private Supplier<Offsets> ask(OffsetSpec which, IsolationLevel level, Topic... wanted) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        for (Topic topic : wanted) {
            partitions(topic).forEach(partition -> request.put(partition, which));
        }
        var answer = admin.listOffsets(request, new ListOffsetsOptions(level)).all();
        return () -> {
            Map<TopicPartition, Long> ends = new HashMap<>();
            await(answer).forEach((partition, end) -> ends.put(partition, end.offset()));
            return new Offsets(ends);
        };
    }

    /** Has a {@link #follower} read all that its partitions hold now. */
    public void readToEnd(KafkaConsumer<byte[], byte[]> follower, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        readUntil(follower, new Offsets(follower.endOffsets(follower.assignment(), PATIENCE)), reader);
    }

    private static void readUntil(
            KafkaConsumer<byte[], byte[]> follower, Offsets ends, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        Deadline news = Deadline.in(PATIENCE);
        while (!Offsets.positions(follower).reach(ends)) {
            ConsumerRecords<byte[], byte[]> batch = follower.poll(Duration.ofMillis(100));
            batch.forEach(reader);
            news = batch.isEmpty() ? news : Deadline.in(PATIENCE);
            if (news.hasPassed()) {
                throw new Unavailable("Kafka does not deliver " + follower.assignment());
            }
        }
    }

    /** Reads a topic from some offsets up to others, as far as it still holds those records. */
    public void read(Topic topic, Offsets from, Offsets to, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        read(partitions(topic), from, to, Map.of(), reader);
    }

    /** The same for one partition, with the records of transactions that are open or were aborted. */
    public void readUncommitted(
            TopicPartition partition, long from, long to, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        read(
                List.of(partition),
                new Offsets(Map.of(partition, from)),
                new Offsets(Map.of(partition, to)),
                Map.of(
                        ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                        "read_uncommitted",
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        2),
                reader);
    }

    private void read(
            List<TopicPartition> partitions,
            Offsets from,
            Offsets to,
            Map<String, Object> more,
            Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        List<TopicPartition> wanted = partitions.stream()
                .filter(partition -> from.of(partition) < to.of(partition))
                .toList();
        if (wanted.isEmpty()) {
            return;
        }
        KafkaConsumer<byte[], byte[]> consumer = consumer(more);
        try {
            consumer.assign(wanted);
            wanted.forEach(partition -> consumer.seek(partition, from.of(partition)));
            readUntil(
                    consumer,
                    new Offsets(wanted.stream().collect(Collectors.toMap(partition -> partition, to::of))),
                    record -> {
                        if (record.offset() < to.of(new TopicPartition(record.topic(), record.partition()))) {
                            reader.accept(record);
                        }
                    });
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Sets where a group, which must have no member now, goes on reading. */
    public void commit(Group group, Offsets offsets) {
        commit(settings.name(group), offsets);
    }

    /** The same for a group that is not one of the stages. */
    public void commit(String group, Offsets offsets) {
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
        offsets.next().forEach((partition, offset) -> next.put(partition, new OffsetAndMetadata(offset)));
        Unavailable.await(
                admin.alterConsumerGroupOffsets(group, next).all(),
                PATIENCE,
                "Kafka did not store the position of " + group);
    }

    /** The topics with personal data whose settings, as they are now, let it outlive a period. */
    public List<String> topicsKeepingLongerThan(Duration period) {
        try {
            return new TopicSetup(admin, settings).keepingLongerThan(period);
        } catch (IOException e) {
            throw new Unavailable(String.valueOf(e.getMessage()), e);
        }
    }

    /** The age at which compaction may drop a record of a topic; empty if the topic is not compacted. */
    public Optional<Duration> compactionLag(Topic topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name(topic));
        Config config = requireNonNull(
                await(admin.describeConfigs(List.of(resource)).all()).get(resource));
        return config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value().contains(TopicConfig.CLEANUP_POLICY_COMPACT)
                ? Optional.of(Duration.ofMillis(Long.parseLong(
                        config.get(TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG).value())))
                : Optional.empty();
    }

    /**
     * Where a group goes on reading. Where it has no commit, that is the partition's first record. Kafka forgets the
     * commits of a group that has been empty for a week, and the checkers commit again only where they find a record.
     */
    public Offsets committed(Group group) {
        return committed(settings.name(group), group.inputs());
    }

    /** The same, once they reach a target or the deadline has passed. */
    public Offsets awaitCommitted(Group group, Offsets target, Deadline deadline) {
        Offsets committed = committed(group);
        while (!committed.reach(target) && !deadline.hasPassed()) {
            LockSupport.parkNanos(10_000_000);
            committed = committed(group);
        }
        return committed;
    }

    /** Where a group that is not one of the stages goes on reading. */
    public Offsets committed(String group, List<Topic> inputs) {
        Map<TopicPartition, Long> committed = new HashMap<>();
        await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, offset) -> {
                    if (offset != null) {
                        committed.put(partition, offset.offset());
                    }
                });
        Map<TopicPartition, OffsetSpec> uncommitted = new HashMap<>();
        inputs.stream()
                .flatMap(topic -> partitions(topic).stream())
                .filter(partition -> !committed.containsKey(partition))
                .forEach(partition -> uncommitted.put(partition, OffsetSpec.earliest()));
        if (!uncommitted.isEmpty()) {
            await(admin.listOffsets(uncommitted).all())
                    .forEach((partition, first) -> committed.put(partition, first.offset()));
        }
        return new Offsets(committed);
    }

    /** Learns of partitions that were added to a topic since the start. */
    public void describeAgain(Topic topic) {
        topics.put(
                topic,
                requireNonNull(await(admin.describeTopics(List.of(name(topic))).allTopicNames())
                        .get(name(topic))));
    }

    private TopicDescription description(Topic topic) {
        return requireNonNull(topics.get(topic));
    }

    private static <T> T await(Future<T> answer) {
        return Unavailable.await(answer, Duration.ofSeconds(5), "Kafka does not answer");
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
        gatheringProducer.close(Duration.ofSeconds(5));
        bulkProducer.close(Duration.ofSeconds(5));
        admin.close(Duration.ofSeconds(1));
    }
}
