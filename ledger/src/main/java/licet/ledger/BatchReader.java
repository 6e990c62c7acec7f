package licet.ledger;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Reads single entries of the ledger by their index. Safe to share between threads. */
public final class BatchReader implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int REMEMBERED_LEAVES = 30_000;

    private final Cluster cluster;
    private final Ledger ledger;
    private final Cache<Long, LedgerBatch> recent = Caffeine.newBuilder()
            .maximumWeight(REMEMBERED_LEAVES)
            .<Long, LedgerBatch>weigher((index, batch) ->
                    10 + batch.leaves().size() + batch.removals().size())
            .executor(Runnable::run)
            .build();
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;

    public BatchReader(Cluster cluster) {
        this.cluster = cluster;
        ledger = new Ledger(cluster);
    }

    /**
     * An entry that is known to exist.
     *
     * @throws Refusal if the topic has lost it, or Licet did not write it
     */
    public LedgerBatch batch(long index) {
        LedgerBatch batch = recent.getIfPresent(index);
        if (batch == null) {
            ConsumerRecord<byte[], byte[]> record = fetch(index);
            batch = LedgerBatch.read(record.key(), record.value());
            recent.put(index, batch);
        }
        return batch;
    }

    /** Whether a leaf of an entry that is known to exist has a commitment. */
    public boolean holds(LeafPosition position, Commitment commitment) {
        List<Leaf> leaves = batch(position.entry()).leaves();
        return position.leaf() < leaves.size()
                && leaves.get(position.leaf()).commitment().equals(commitment);
    }

    synchronized ConsumerRecord<byte[], byte[]> fetch(long index) {
        if (consumer == null) {
            // A consumer fetches ahead after each poll, and the next seek waits for that. These settings keep it short.
            consumer = cluster.consumer(Map.of(
                    ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1, ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 1));
            consumer.assign(List.of(ledger.partition()));
        }
        try {
            consumer.seek(ledger.partition(), index);
            for (Deadline deadline = Deadline.in(PATIENCE); !deadline.hasPassed(); ) {
                ConsumerRecords<byte[], byte[]> found = consumer.poll(Duration.ofMillis(100));
                if (!found.isEmpty()) {
                    ConsumerRecord<byte[], byte[]> first = found.iterator().next();
                    if (first.offset() != index) {
                        throw ledger.lost(index);
                    }
                    return first;
                }
            }
            throw new Unavailable("Kafka does not deliver the ledger");
        } catch (KafkaException e) {
            throw new Unavailable("Kafka does not deliver the ledger", e);
        }
    }

    @Override
    public synchronized void close() {
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
