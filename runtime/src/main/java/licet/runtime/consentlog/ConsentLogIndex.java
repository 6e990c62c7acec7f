package licet.runtime.consentlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import licet.policy.model.Measure;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds one subject's records on the consent log, for a service that has no copy of it. Safe to share between threads.
 *
 * <p>An erasure must see every hold and objection, so it asks the log itself and not an index that may lag or have lost
 * documents. Reading a whole partition for each would be slow. So this remembers where each record is, in 12 bytes, and
 * reads only what is new. A partition is first read when it is first asked about.
 */
public final class ConsentLogIndex implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** The records of one partition below an offset: a hash of each one's owner, and its offset. */
    private static final class Places {
        int[] owners = new int[16];
        long[] offsets = new long[16];
        int size;
        long end;

        void add(String owner, long offset) {
            if (size == owners.length) {
                owners = Arrays.copyOf(owners, size + size / 2);
                offsets = Arrays.copyOf(offsets, owners.length);
            }
            owners[size] = owner.hashCode();
            offsets[size++] = offset;
        }

        long[] of(String owner) {
            int hash = owner.hashCode();
            return IntStream.range(0, size)
                    .filter(i -> owners[i] == hash)
                    .mapToLong(i -> offsets[i])
                    .toArray();
        }
    }

    private final Cluster cluster;
    private final Erasures erasures;
    private final Map<TopicPartition, Places> places = new HashMap<>();

    /** By pseudonym, the versions that place or lift a legal hold. */
    private final Map<String, List<Version>> holds = new HashMap<>();

    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private volatile boolean closed;

    /** Connects to nothing yet. The marks that it meets are added to the erasures. */
    public ConsentLogIndex(Cluster cluster, Erasures erasures) {
        this.cluster = cluster;
        this.erasures = erasures;
    }

    /**
     * A subject's records, up to at least the given ends of the log. Erased ones are among them until Kafka has compacted
     * them away.
     *
     * @throws Unavailable if Kafka does not deliver them
     */
    public synchronized List<ConsumerRecord<byte[], byte[]>> recordsOf(String pseudonym, int number, Offsets ends) {
        TopicPartition partition = new TopicPartition(cluster.name(Topic.CONSENTS), number);
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        long reached = 0;
        for (long offset : catchUp(partition, ends).of(pseudonym)) {
            if (offset >= reached) {
                reached = read(partition, offset, offset + 1, record -> {
                    if (record.value() != null && owner(record).equals(pseudonym)) {
                        records.add(record);
                    }
                });
            }
        }
        return records;
    }

    /**
     * The pseudonyms of all who are under a legal hold that was acknowledged before this call.
     *
     * @throws Unavailable if Kafka does not deliver the log
     */
    public synchronized Set<String> held() {
        Offsets ends = cluster.ends(Topic.CONSENTS);
        cluster.partitions(Topic.CONSENTS).forEach(partition -> catchUp(partition, ends));
        Set<String> held = new HashSet<>();
        holds.forEach((pseudonym, versions) -> {
            versions.removeIf(erasures::covers);
            if (Timeline.of(versions)
                            .at(Long.MAX_VALUE, (terms, scopes) -> false)
                            .hold()
                    != null) {
                held.add(pseudonym);
            }
        });
        return held;
    }

    private Places catchUp(TopicPartition partition, Offsets ends) {
        Places known = places.computeIfAbsent(partition, any -> new Places());
        if (known.end < ends.of(partition)) {
            known.end = read(partition, known.end, ends.of(partition), record -> {
                if (record.value() != null) {
                    note(record, known);
                }
                known.end = record.offset() + 1;
            });
        }
        return known;
    }

    private void note(ConsumerRecord<byte[], byte[]> record, Places known) {
        String owner = owner(record);
        Change change = Change.isOrdinaryVersion(record.value()) ? null : Change.read(record.value());
        if (change instanceof Change.Erasure erasure) {
            erasures.add(erasure);
            return;
        }
        known.add(owner, record.offset());
        if (change instanceof Change.NewVersion added) {
            Measure measure = added.version().measure();
            if (measure != null && measure.type() == Measure.Type.HOLD) {
                holds.computeIfAbsent(owner, any -> new ArrayList<>()).add(added.version());
            }
        }
    }

    private static String owner(ConsumerRecord<byte[], byte[]> record) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        return key.substring(0, Math.max(0, key.indexOf('/')));
    }

    /** Reads from one offset up to at least another, and returns the offset that it reached. */
    private long read(TopicPartition partition, long from, long to, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        KafkaConsumer<byte[], byte[]> open = open();
        open.assign(List.of(partition));
        open.seek(partition, from);
        Instant deadline = Instant.now().plus(PATIENCE);
        long position = from;
        while (position < to) {
            open.poll(POLL).forEach(reader);
            long before = position;
            position = open.position(partition);
            if (position > before) {
                deadline = Instant.now().plus(PATIENCE);
            }
            if (closed || Instant.now().isAfter(deadline)) {
                throw new Unavailable("Kafka does not deliver " + partition);
            }
        }
        return position;
    }

    private KafkaConsumer<byte[], byte[]> open() {
        if (closed) {
            throw new Unavailable("Licet is stopping");
        }
        if (consumer == null) {
            // A consumer fetches ahead, and the next read must wait until the broker has answered that.
            consumer = cluster.consumer(Map.of(
                    ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                    2,
                    ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                    64 << 10));
        }
        return consumer;
    }

    @Override
    public void close() {
        closed = true;
        synchronized (this) {
            if (consumer != null) {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
                consumer = null;
            }
        }
    }
}
