package licet.ledger;

import com.google.common.collect.Lists;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import licet.formats.tlog.NoteSigner;
import licet.formats.tlog.VerifierKey;
import licet.policy.model.Refusal;
import licet.runtime.auth.Secret;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * The topic that holds the log. It has one partition, so Kafka orders the entries of all writers, and an entry's index is
 * its offset. Safe to share between threads.
 */
public final class Ledger {
    /** So many fit into a record of the topic with room to spare. */
    private static final int MAX_REMOVALS = 10_000;

    private final Cluster cluster;

    public Ledger(Cluster cluster) {
        this.cluster = cluster;
    }

    /** The key of an installation. It follows from the secret, so every node has it, and a restore keeps it. */
    public static NoteSigner signer(Secret secret) {
        return new NoteSigner("licet/" + secret.fingerprint(), secret.key("ledger"));
    }

    /**
     * The first line of checkpoints. It names the topic by its ID, so that a restored log, which may lack the latest entries,
     * never signs another tree under the same origin.
     */
    public String origin(VerifierKey key) {
        return key.name() + "/" + cluster.id(Topic.LEDGER);
    }

    /** The number of entries that have been acknowledged. */
    public long size() {
        return cluster.ends(Topic.LEDGER).of(partition());
    }

    /** Its writing side, which dates the entries by a clock. */
    public LedgerAppender appender(InstantSource clock) {
        return new LedgerAppender() {
            @Override
            public long commit(List<Leaf> leaves) {
                return append(new LedgerBatch(clock.millis(), leaves, List.of()));
            }

            @Override
            public void note(List<Removal> removals) {
                Lists.partition(removals, MAX_REMOVALS)
                        .forEach(some -> append(new LedgerBatch(clock.millis(), List.of(), some)));
            }
        };
    }

    private long append(LedgerBatch batch) {
        return cluster.append(record(batch.entry(), batch.value()));
    }

    /** An entry for the topic. */
    public ProducerRecord<byte[], byte[]> record(byte[] entry, byte[] value) {
        return new ProducerRecord<>(cluster.name(Topic.LEDGER), 0, entry, value);
    }

    /**
     * Reads the entries from one index up to another.
     *
     * @throws Refusal if the topic has lost any of them
     */
    public void read(long from, long to, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        long[] next = {from};
        cluster.read(
                Topic.LEDGER, new Offsets(Map.of(partition(), from)), new Offsets(Map.of(partition(), to)), record -> {
                    if (record.offset() != next[0]) {
                        throw lost(next[0]);
                    }
                    next[0]++;
                    reader.accept(record);
                });
        if (next[0] < to) {
            throw lost(next[0]);
        }
    }

    Refusal lost(long index) {
        return new Refusal("the topic " + cluster.name(Topic.LEDGER) + " has lost or changed entry " + index
                + " of the ledger; restore a backup");
    }

    /** The log's entry in a record of the topic, whoever wrote that. */
    public static byte[] entryOf(ConsumerRecord<byte[], byte[]> record) {
        return Objects.requireNonNullElse(record.key(), new byte[0]);
    }

    TopicPartition partition() {
        return new TopicPartition(cluster.name(Topic.LEDGER), 0);
    }
}
