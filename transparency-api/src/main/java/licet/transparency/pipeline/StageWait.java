package licet.transparency.pipeline;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.worker.Worker;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Waits, for one worker, until another stage of the pipeline has handled some records.
 *
 * <p>Its commits usually show that. But Kafka Streams commits a partition only after it has handled a record there, so it
 * never passes offsets whose records have expired or were aborted. When the commits stand still, the wait therefore looks
 * whether any record is left to wait for.
 */
public final class StageWait {
    private static final Duration POLL = Duration.ofMillis(100);

    /** The commits must stand still for so long before each look, and a look may take as long. */
    private static final Duration STANDSTILL = Duration.ofSeconds(3);

    private final Cluster cluster;
    private final Worker worker;

    public StageWait(Cluster cluster, Worker worker) {
        this.cluster = cluster;
        this.worker = worker;
    }

    /** Returns once a group has handled all that some topics hold now. */
    public void untilEnd(Group group, Topic... topics) {
        until(group, cluster.ends(topics));
    }

    public void until(Group group, Offsets target) {
        long least = Long.MAX_VALUE;
        Deadline nextLook = Deadline.in(STANDSTILL);
        while (true) {
            try {
                Offsets committed = cluster.committed(group);
                long behind = committed.behind(target);
                boolean look = behind >= least && nextLook.hasPassed();
                if (behind == 0 || (look && isEmpty(committed, target))) {
                    return;
                }
                if (look || behind < least) {
                    least = behind;
                    nextLook = Deadline.in(STANDSTILL);
                }
            } catch (Unavailable | KafkaException e) {
                // Kafka is silent. To fail now would start the batch again, after a rebalance.
            }
            worker.pause(POLL);
            requireRunning(worker);
        }
    }

    /** Ends a long job whose worker has been closed. */
    public static void requireRunning(Worker worker) {
        if (!worker.isRunning()) {
            throw new Unavailable("Licet is stopping");
        }
    }

    /** Whether it is certain that a reader finds no record between two positions. */
    private boolean isEmpty(Offsets from, Offsets to) {
        List<TopicPartition> open = to.next().keySet().stream()
                .filter(partition -> from.of(partition) < to.of(partition))
                .toList();
        KafkaConsumer<byte[], byte[]> reader = cluster.consumer(Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1));
        try {
            reader.assign(open);
            open.forEach(partition -> reader.seek(partition, from.of(partition)));
            Deadline deadline = Deadline.in(STANDSTILL);
            while (!deadline.hasPassed()) {
                for (ConsumerRecord<byte[], byte[]> record : reader.poll(POLL)) {
                    if (record.offset() < to.of(new TopicPartition(record.topic(), record.partition()))) {
                        return false;
                    }
                }
                reader.pause(open.stream()
                        .filter(partition -> reader.position(partition, STANDSTILL) >= to.of(partition))
                        .toList());
                if (reader.paused().size() == open.size()) {
                    return true;
                }
            }
            return false;
        } finally {
            reader.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
