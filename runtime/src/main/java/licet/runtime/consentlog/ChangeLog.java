package licet.runtime.consentlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import licet.policy.json.Times;
import licet.policy.model.Version;
import licet.runtime.auth.Secret;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Writes to the {@code consents} topic. Every key is unique, so compaction never drops history; it starts with the
 * owner's pseudonym, so one person's records can be found and removed.
 */
public final class ChangeLog {
    /** Starts the key of an erasure, here and in the registry. */
    public static final String ERASURE = "erasure/";

    private final Cluster cluster;
    private final Secret secret;

    public ChangeLog(Cluster cluster, Secret secret) {
        this.cluster = cluster;
        this.secret = secret;
    }

    /** The record of a consent's version, for the subject's partition. */
    public ProducerRecord<byte[], byte[]> record(Version consent) {
        return record(cluster.partitionOf(consent.owner()), secret.pseudonym(consent.owner()), Change.write(consent));
    }

    /** Stores versions of application policies on every partition, or on none. */
    public void broadcast(List<Version> policies) {
        broadcast("application", policies.stream().map(Change::write).toList());
    }

    /** Stores a request on every partition, or on none. */
    public void broadcast(Change.Recheck recheck) {
        broadcast("recheck", List.of(Change.write(recheck)));
    }

    /** Marks a subject as erased, on the log and in the registry, or on neither. */
    public Change.Erasure erase(String subject, long at) {
        Change.Erasure erasure = new Change.Erasure(secret.pseudonym(subject), at);
        ProducerRecord<byte[], byte[]> mark =
                record(cluster.partitionOf(subject), ERASURE + erasure.pseudonym(), Change.write(erasure));
        atomically(List.of(mark, new ProducerRecord<>(cluster.name(Topic.REGISTRY), mark.key(), mark.value())));
        return erasure;
    }

    /** The tombstone with which compaction removes a record of the log. */
    public static ProducerRecord<byte[], byte[]> tombstone(ConsumerRecord<byte[], byte[]> record) {
        return new ProducerRecord<>(record.topic(), record.partition(), record.key(), null);
    }

    /** Writes a tombstone for every erased version on some partitions. */
    public void removeErased(Set<Integer> partitions, Erasures erasures) {
        Outbox outbox = cluster.outbox();
        try (KafkaConsumer<byte[], byte[]> consumer = cluster.follower(Topic.CONSENTS)) {
            consumer.assign(consumer.assignment().stream()
                    .filter(partition -> partitions.contains(partition.partition()))
                    .toList());
            cluster.readToEnd(consumer, record -> {
                String key = new String(record.key(), UTF_8);
                if (erasures.coversPseudonym(key.substring(0, Math.max(0, key.indexOf('/'))), Times.EARLIEST)
                        && Change.read(record.value()) instanceof Change.NewVersion added
                        && erasures.covers(added.version())) {
                    outbox.add(tombstone(record));
                }
            });
        }
        outbox.awaitStored();
    }

    /** Kafka compacts closed segments only, and closes one only when a record arrives. This is such a record. */
    public void nudge() {
        Outbox outbox = cluster.outbox();
        for (TopicPartition partition : cluster.partitions(Topic.CONSENTS)) {
            outbox.add(new ProducerRecord<>(partition.topic(), partition.partition(), "nudge".getBytes(UTF_8), null));
        }
        outbox.awaitStored();
    }

    private void broadcast(String owner, List<byte[]> values) {
        atomically(values.stream()
                .flatMap(value ->
                        IntStream.range(0, cluster.partitions()).mapToObj(partition -> record(partition, owner, value)))
                .toList());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
    private void atomically(List<ProducerRecord<byte[], byte[]>> records) {
        // Readers wait behind an open transaction, so one that a crash leaves must time out soon.
        Producer<byte[], byte[]> producer = cluster.producer(Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG, cluster.settings().prefix() + "licet-" + UUID.randomUUID(),
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 15_000,
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG, 20));
        try {
            producer.initTransactions();
            producer.beginTransaction();
            for (ProducerRecord<byte[], byte[]> record : records) {
                producer.send(record);
            }
            producer.commitTransaction();
        } catch (KafkaException e) {
            throw new Unavailable("Kafka did not store the change; sending it again is harmless", e);
        } finally {
            producer.close(Duration.ofSeconds(1));
        }
    }

    private ProducerRecord<byte[], byte[]> record(int partition, String owner, byte[] value) {
        return new ProducerRecord<>(
                cluster.name(Topic.CONSENTS), partition, (owner + "/" + UUID.randomUUID()).getBytes(UTF_8), value);
    }
}
