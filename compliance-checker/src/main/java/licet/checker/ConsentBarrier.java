package licet.checker;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import licet.runtime.consentlog.ConsentEnds;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells which records of the consent log must be applied before a bundle is judged, and reads those that Streams has not
 * delivered yet. Safe to share between threads.
 *
 * <p>A version that was acknowledged before an event was sent lies below any end of the log that is asked for once the
 * event exists. That holds for a checker that has been replaced, too. A processor that waits keeps Streams from polling,
 * so the missing records are read by a consumer of this class. It also keeps Streams from committing, so no commit passes
 * an event that waits.
 */
final class ConsentBarrier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConsentBarrier.class);

    /** A bundle of so many records suggests a backlog, for which fetching the events' end offsets too saves a request for each later bundle. */
    private static final int BACKLOG = 500;

    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration RETRY = Duration.ofMillis(200);
    private static final Duration WARN_EVERY = Duration.ofSeconds(15);

    /** A wait is short unless something is down, so a checker that stops lets it run for so long. */
    private static final Duration GRACE = Duration.ofMillis(500);

    /**
     * An end of the consent log. It serves the bundles that were read before it was asked for, and those that lie below
     * the ends that their own topics had by then.
     *
     * @param askedAt by {@link System#nanoTime}, which only orders two steps of this process
     */
    private record Horizon(long askedAt, Offsets events, ConsentEnds.Ends consents) {
        boolean serves(BundlingInterceptor.Bundle bundle) {
            return askedAt - bundle.readAt() > 0 || bundle.end() <= events.of(bundle.partition());
        }
    }

    private final Cluster cluster;
    private final ConsentEnds ends;
    private final Queue<KafkaConsumer<byte[], byte[]>> idle = new ConcurrentLinkedQueue<>();
    private volatile Horizon latest = new Horizon(System.nanoTime(), Offsets.NONE, ConsentEnds.Ends.NONE);
    private volatile boolean stopping;

    ConsentBarrier(Cluster cluster, ConsentEnds.Preview preview) {
        this.cluster = cluster;
        ends = new ConsentEnds(cluster, preview);
    }

    /**
     * How far the consent log must be applied before a bundle is judged.
     *
     * @throws Unavailable only if the checker stops meanwhile
     */
    ConsentEnds.Ends required(BundlingInterceptor.Bundle bundle) {
        return required(horizon -> horizon.serves(bundle), bundle.size() >= BACKLOG);
    }

    /** The same for the events that were deferred before a time, by {@link System#nanoTime}, or by this process. */
    ConsentEnds.Ends requiredForDeferred(long since) {
        long recently = System.nanoTime() - RETRY.toNanos();
        return required(
                horizon -> horizon.askedAt - since > 0
                        && (horizon.consents.waiting().isEmpty() || horizon.askedAt - recently > 0),
                false);
    }

    private ConsentEnds.Ends required(Predicate<Horizon> suffices, boolean backlog) {
        Horizon known = latest;
        return (suffices.test(known) ? known : ask(suffices, backlog)).consents;
    }

    /** Threads that arrive while end offsets are being fetched share the next fetch. */
    private synchronized Horizon ask(Predicate<Horizon> suffices, boolean backlog) {
        Wait wait = new Wait();
        while (!suffices.test(latest)) {
            try {
                Offsets events = backlog ? cluster.ends(Topic.POLICY_LOG, Topic.RECHECKS) : latest.events;
                long askedAt = System.nanoTime();
                latest = new Horizon(
                        askedAt,
                        events,
                        ends.fetch(pause -> wait.pause(
                                pause,
                                "a consent store has not read all of " + cluster.name(Topic.FULL_POLICIES)
                                        + "; none is running, or an open transaction holds up too much of it")));
            } catch (Unavailable e) {
                if (!wait.pause(RETRY, String.valueOf(e.getMessage()))) {
                    throw e;
                }
            }
        }
        return latest;
    }

    /**
     * Reads a partition of the consent log from one offset up to at least another, and returns the offset that it reached.
     *
     * @throws Unavailable only if the checker stops meanwhile
     */
    long read(int number, long from, long to, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        TopicPartition partition = consents(number);
        KafkaConsumer<byte[], byte[]> consumer = idle.poll();
        if (consumer == null) {
            // A consumer fetches ahead, and the next read must wait until the broker has answered that.
            consumer = cluster.consumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 2));
        }
        try {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
            Wait wait = new Wait();
            for (long position = from; position < to; ) {
                consumer.poll(POLL).forEach(reader);
                long before = position;
                position = consumer.position(partition);
                if (position == before
                        && !wait.pause(POLL, "a transaction on " + partition + " is open, or its broker is away")) {
                    throw new Unavailable("Licet is stopping");
                }
            }
            return consumer.position(partition);
        } finally {
            idle.add(consumer);
        }
    }

    TopicPartition consents(int number) {
        return new TopicPartition(cluster.name(Topic.CONSENTS), number);
    }

    /** Makes the waits fail, so that their threads can end without a commit. */
    void stop() {
        stopping = true;
    }

    boolean isStopping() {
        return stopping;
    }

    @Override
    public void close() {
        for (var consumer = idle.poll(); consumer != null; consumer = idle.poll()) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** A wait with no limit, since a late verdict is better than a wrong one. It says in the log what it is for. */
    private final class Wait {
        private final long start = System.nanoTime();
        private long warnings;

        /** Sleeps, and returns whether to go on waiting. */
        boolean pause(Duration time, String cause) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (waited.dividedBy(WARN_EVERY) > warnings) {
                warnings = waited.dividedBy(WARN_EVERY);
                LOG.warn("Verdicts have waited {} s for the latest consents: {}", waited.toSeconds(), cause);
            }
            LockSupport.parkNanos(time.toNanos());
            return !Thread.currentThread().isInterrupted() && !(stopping && waited.compareTo(GRACE) > 0);
        }
    }
}
