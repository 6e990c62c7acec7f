package licet.runtime.consentlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import licet.policy.model.Version;
import licet.runtime.auth.Secret;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Writes to the {@code consents} topic. Every key is unique, so compaction never drops history; it starts with the
 * owner's pseudonym, so one person's records can be found and removed.
 */
public final class ChangeLog {
    /** Starts the key of an erasure, here and in the registry. */
    public static final String ERASURE = "erasure/";

    private static final String APPLICATION = "application";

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

    /** The record of a deferred erasure, for the subject's partition. */
    public ProducerRecord<byte[], byte[]> record(Change.ErasureRequest request) {
        return record(
                cluster.partitionOf(request.subject()), secret.pseudonym(request.subject()), Change.write(request));
    }

    /** Stores versions of application policies on every partition, or on none. */
    public void broadcast(List<Version> policies) {
        broadcast(APPLICATION, policies.stream().map(Change::write).toList());
    }

    /** Stores a request on every partition, or on none. */
    public void broadcast(Change.Recheck recheck) {
        broadcast("recheck", List.of(Change.write(recheck)));
    }

    /** The records of a subject's mark, for the log and the registry, and its notice. They must be stored in one transaction. */
    public List<ProducerRecord<byte[], byte[]>> records(String subject, Change.Erasure erasure) {
        ProducerRecord<byte[], byte[]> mark =
                record(cluster.partitionOf(subject), ERASURE + erasure.pseudonym(), Change.write(erasure));
        return List.of(
                mark,
                new ProducerRecord<>(cluster.name(Topic.REGISTRY), mark.key(), mark.value()),
                Notice.erased(subject, erasure).record(cluster));
    }

    /** Whether a record's key is that of an application's policy. This is far quicker than reading it. */
    public static boolean isApplications(ConsumerRecord<byte[], byte[]> record) {
        return record.key() != null && new String(record.key(), UTF_8).startsWith(APPLICATION + "/");
    }

    /** The tombstone with which compaction removes a record of the log. */
    public static ProducerRecord<byte[], byte[]> tombstone(ConsumerRecord<byte[], byte[]> record) {
        return new ProducerRecord<>(record.topic(), record.partition(), record.key(), null);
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
        try (AtomicWriter transaction = new AtomicWriter(cluster)) {
            transaction.write(values.stream()
                    .flatMap(value -> IntStream.range(0, cluster.partitions())
                            .mapToObj(partition -> record(partition, owner, value)))
                    .toList());
        }
    }

    private ProducerRecord<byte[], byte[]> record(int partition, String owner, byte[] value) {
        return new ProducerRecord<>(
                cluster.name(Topic.CONSENTS), partition, (owner + "/" + UUID.randomUUID()).getBytes(UTF_8), value);
    }
}
