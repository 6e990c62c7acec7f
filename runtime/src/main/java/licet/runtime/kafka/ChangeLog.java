package licet.runtime.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import licet.policy.model.Version;
import licet.runtime.Unavailable;
import licet.runtime.auth.Secret;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * Writes to the {@code consents} topic. Every key is unique, so compaction never drops history; it starts with the
 * owner's pseudonym, so one person's records can be found and removed.
 */
public final class ChangeLog {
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

    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
    private void broadcast(String owner, List<byte[]> values) {
        // Readers wait behind an open transaction, so one that a crash leaves must time out soon.
        Producer<byte[], byte[]> producer = cluster.producer(Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG, cluster.settings().prefix() + "licet-" + UUID.randomUUID(),
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 15_000,
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG, 20));
        try {
            producer.initTransactions();
            producer.beginTransaction();
            for (byte[] value : values) {
                for (int partition = 0; partition < cluster.partitions(); partition++) {
                    producer.send(record(partition, owner, value));
                }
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
