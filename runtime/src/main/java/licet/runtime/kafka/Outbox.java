package licet.runtime.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import licet.runtime.failure.Unavailable;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** A batch of writes, which are stored in any order. For one thread. */
public final class Outbox {
    private static final String PROBLEM = "Kafka did not store every record; sending them again is harmless";

    /** A batch past this size is worth waiting for. Sent at once, it would reach Kafka a record or two at a time. */
    private static final int BULK = 50;

    /** So is one of so many bytes. Large records would fill the buffer in which withdrawals and audit entries wait. */
    private static final int BULK_BYTES = 64 << 10;

    private final Producer<byte[], byte[]> prompt;
    private final Producer<byte[], byte[]> bulk;
    private final int gather;
    private final Callback acknowledgement = (metadata, failure) -> acknowledge(failure);

    /** By partition, since Kafka's work is for each partition in a request. */
    private final List<List<ProducerRecord<byte[], byte[]>>> gathered = new ArrayList<>();

    private long gatheredBytes;
    private long added;
    private long addedBytes;
    private final CompletableFuture<Boolean> stored = new CompletableFuture<>();

    /** One more than are unacknowledged, until {@link #awaitStored} is called. */
    private final AtomicLong pending = new AtomicLong(1);

    /** Records are held back until their values have {@code gather} bytes. */
    Outbox(Producer<byte[], byte[]> prompt, Producer<byte[], byte[]> bulk, int gather) {
        this.gather = gather;
        this.prompt = prompt;
        this.bulk = bulk;
    }

    /**
     * Sends a record.
     *
     * @throws Unavailable if an earlier one has failed
     */
    public void add(ProducerRecord<byte[], byte[]> record) {
        if (gather == 0) {
            send(record);
            return;
        }
        int partition = Objects.requireNonNullElse(record.partition(), 0);
        while (gathered.size() <= partition) {
            gathered.add(new ArrayList<>());
        }
        gathered.get(partition).add(record);
        gatheredBytes += record.value() == null ? 0 : record.value().length;
        if (gatheredBytes >= gather) {
            sendGathered();
        }
    }

    private void sendGathered() {
        for (List<ProducerRecord<byte[], byte[]>> partition : gathered) {
            partition.forEach(this::send);
            partition.clear();
        }
        gatheredBytes = 0;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of a failure.
    private void send(ProducerRecord<byte[], byte[]> record) {
        if (stored.isCompletedExceptionally()) {
            Unavailable.await(stored, Cluster.PATIENCE, PROBLEM);
        }
        pending.incrementAndGet();
        added++;
        addedBytes += record.value() == null ? 0 : record.value().length;
        (isBulk() ? bulk : prompt).send(record, acknowledgement);
    }

    private boolean isBulk() {
        return added > BULK || addedBytes > BULK_BYTES;
    }

    /**
     * Ends the batch, and returns once Kafka has all of it durably.
     *
     * @throws Unavailable if it does not
     */
    public void awaitStored() {
        sendGathered();
        if (gather == 0 && isBulk() && !stored.isDone()) {
            bulk.flush();
        }
        acknowledge(null);
        Unavailable.await(stored, Cluster.PATIENCE, PROBLEM);
    }

    private void acknowledge(@Nullable Exception failure) {
        if (failure != null) {
            stored.completeExceptionally(failure);
        } else if (pending.decrementAndGet() == 0) {
            stored.complete(true);
        }
    }
}
