package licet.runtime.kafka;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import licet.runtime.Unavailable;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** A batch of writes, sent as they are added, and stored in any order. For one thread. */
public final class Outbox {
    private static final String PROBLEM = "Kafka did not store every record; sending them again is harmless";

    /** A batch past this size is worth waiting for. Sent at once, it would reach Kafka a record or two at a time. */
    private static final int BULK = 50;

    private final Producer<byte[], byte[]> prompt;
    private final Producer<byte[], byte[]> bulk;
    private long added;
    private final CompletableFuture<Boolean> stored = new CompletableFuture<>();

    /** One more than are unacknowledged, until {@link #awaitStored} is called. */
    private final AtomicLong pending = new AtomicLong(1);

    Outbox(Producer<byte[], byte[]> prompt, Producer<byte[], byte[]> bulk) {
        this.prompt = prompt;
        this.bulk = bulk;
    }

    /**
     * Sends a record.
     *
     * @throws Unavailable if an earlier one has failed
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of a failure.
    public void add(ProducerRecord<byte[], byte[]> record) {
        if (stored.isCompletedExceptionally()) {
            awaitStored();
        }
        pending.incrementAndGet();
        (++added > BULK ? bulk : prompt).send(record, (metadata, failure) -> acknowledge(failure));
    }

    /**
     * Ends the batch, and returns once Kafka has all of it durably.
     *
     * @throws Unavailable if it does not
     */
    public void awaitStored() {
        if (added > BULK && !stored.isDone()) {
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
