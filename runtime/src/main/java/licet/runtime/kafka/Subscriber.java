package licet.runtime.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.runtime.Worker;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** A member of a consumer group that handles each batch before it commits it, so at least once. */
public final class Subscriber implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    /** Returns once the batch's effects are stored; if it throws, the batch comes again. */
    @FunctionalInterface
    public interface Handler {
        void handle(ConsumerRecords<byte[], byte[]> batch, Worker worker) throws IOException;
    }

    private final Cluster cluster;
    private final Group group;
    private final List<Topic> topics;
    private final Handler handler;
    private final Worker worker;
    private volatile boolean joined;

    public Subscriber(Cluster cluster, Group group, List<Topic> topics, Handler handler) {
        this.cluster = cluster;
        this.group = group;
        this.topics = topics;
        this.handler = handler;
        worker = new Worker(cluster.settings().name(group), this::consume);
    }

    public void start() {
        worker.start();
    }

    /** Whether it is a member of its group, with or without partitions. */
    public boolean isReady() {
        return joined;
    }

    public boolean isAlive() {
        return worker.isAlive();
    }

    private void consume(Worker self) throws IOException {
        // A handler may wait for as long as a server is down; heartbeats tell the group that this member lives.
        KafkaConsumer<byte[], byte[]> consumer = cluster.consumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                cluster.settings().name(group),
                ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                (int) Duration.ofDays(1).toMillis()));
        try {
            consumer.subscribe(topics.stream().map(cluster::name).toList());
            Offsets committed = Offsets.NONE;
            while (self.isRunning()) {
                ConsumerRecords<byte[], byte[]> batch = consumer.poll(POLL);
                joined = consumer.groupMetadata().generationId() >= 0;
                if (!batch.isEmpty()) {
                    handler.handle(batch, self);
                }
                Offsets positions = Offsets.positions(consumer);
                if (!positions.equals(committed) && commit(consumer, positions)) {
                    committed = positions;
                }
            }
        } finally {
            joined = false;
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
        }
    }

    private static boolean commit(KafkaConsumer<byte[], byte[]> consumer, Offsets positions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        positions.next().forEach((partition, next) -> offsets.put(partition, new OffsetAndMetadata(next)));
        try {
            consumer.commitSync(offsets);
            return true;
        } catch (RebalanceInProgressException e) {
            return false;
        }
    }

    @Override
    public void close() {
        worker.close();
    }
}
