package licet.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import licet.formats.tlog.Checkpoint;
import licet.formats.tlog.HashFile;
import licet.formats.tlog.Merkle;
import licet.formats.tlog.NoteSigner;
import licet.formats.tlog.Proof;
import licet.formats.tlog.VerifierKey;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.auth.Secret;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.NewerFormat;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.worker.Worker;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the ledger's topic, and signs the tree of its entries. Every instance computes the same tree from the same
 * topic, and Kafka shows only entries that every copy in sync has, so no two checkpoints disagree and no leader is needed.
 *
 * <p>The tree's hashes are kept in the data folder, so that a start need not read the whole topic. They are trusted up to
 * the last sealed size, and only if they still give the root of that time. Should the topic ever lose an entry that this
 * instance has seen, it signs nothing more.
 */
public final class LedgerTree implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerTree.class);
    private static final int FORMAT = 1;
    private static final Duration BETWEEN_SEALS = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /**
     * The tree at one size.
     *
     * @param time when its last entry was made
     */
    public record Head(Checkpoint checkpoint, String signed, long time) {}

    private final Cluster cluster;
    private final Ledger ledger;
    private final BatchReader batches;
    private final NoteSigner signer;
    private final String origin;
    private final Path seal;
    private final HashFile hashes;
    private final Worker worker = new Worker("licet-ledger", this::follow);
    private boolean caughtUp;
    private long time;
    private @Nullable String broken;
    private @Nullable Head head;

    /** Connects to nothing yet. */
    public LedgerTree(Cluster cluster, Secret secret, Path folder) throws IOException {
        this.cluster = cluster;
        ledger = new Ledger(cluster);
        batches = new BatchReader(cluster);
        signer = Ledger.signer(secret);
        origin = ledger.origin(signer.verifier());
        seal = Files.createDirectories(folder).resolve("seal.json");
        hashes = open(folder.resolve("hashes"));
    }

    private HashFile open(Path file) throws IOException {
        JsonNode sealed = Json.object();
        try {
            sealed = Json.parseOwn(Files.readAllBytes(seal));
        } catch (NoSuchFileException | Refusal e) {
            // The topic has it all.
        }
        NewerFormat.check(seal.toString(), sealed.path("format").asInt(), FORMAT);
        HashFile kept = new HashFile(file, sealed.path("size").asLong());
        if (sealed.path("origin").asText().equals(origin)
                && sealed.path("root")
                        .asText()
                        .equals(Checkpoint.of(origin, kept, kept.size()).root())) {
            return kept;
        }
        kept.close();
        return new HashFile(file, 0);
    }

    public void start() {
        worker.start();
    }

    public VerifierKey key() {
        return signer.verifier();
    }

    /** Whether it has stopped signing, because the topic has lost entries. */
    public synchronized boolean isBroken() {
        return broken != null;
    }

    /**
     * The latest tree. It waits a moment for one of at least so many entries, and then gives a smaller one.
     *
     * @throws Unavailable while this instance is still reading the topic, and for good once that has lost entries
     */
    public synchronized Head head(long wanted) {
        Deadline deadline = Deadline.in(PATIENCE);
        while (broken == null && (!caughtUp || hashes.size() < wanted) && !deadline.hasPassed()) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.left().toNanos());
            } catch (InterruptedException e) {
                throw Unavailable.interrupted(e);
            }
        }
        if (broken != null || !caughtUp) {
            throw new Unavailable(broken != null ? broken : "this instance is still reading the ledger");
        }
        if (head == null || head.checkpoint.size() != hashes.size()) {
            Checkpoint checkpoint = Checkpoint.of(origin, hashes, hashes.size());
            head = new Head(checkpoint, signer.sign(checkpoint), time);
        }
        return head;
    }

    /** The proof that the tree of one size, which this instance has reached, starts with that of an earlier one. */
    public List<byte[]> consistency(long earlier, long size) {
        return Merkle.consistency(hashes, earlier, size);
    }

    /** Null if the ledger does not hold that record at that position. */
    public @Nullable Proof prove(byte[] record, byte[] salt, LeafPosition position) {
        Head now = head(position.entry() + 1);
        if (position.entry() >= now.checkpoint.size() && position.entry() < ledger.size()) {
            throw new Unavailable("this instance is behind the ledger");
        }
        if (position.entry() >= now.checkpoint.size() || !batches.holds(position, Commitment.of(salt, record))) {
            return null;
        }
        LedgerBatch batch = batches.batch(position.entry());
        return new Proof(
                record,
                salt,
                List.of(
                        batch.step(position.leaf()),
                        Proof.Step.of(batch.entry(), hashes, position.entry(), now.checkpoint.size())),
                now.signed);
    }

    private void follow(Worker running) throws IOException {
        KafkaConsumer<byte[], byte[]> consumer =
                cluster.consumer(Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none"));
        try {
            long end = ledger.size();
            consumer.assign(List.of(ledger.partition()));
            // The last known entry is read again, to see that the topic still has it.
            consumer.seek(ledger.partition(), Math.max(0, hashes.size() - 1));
            for (Deadline nextSeal = Deadline.in(BETWEEN_SEALS); running.isRunning(); ) {
                add(consumer.poll(Duration.ofMillis(200)), end);
                if (nextSeal.hasPassed()) {
                    seal();
                    nextSeal = Deadline.in(BETWEEN_SEALS);
                }
            }
            seal();
        } catch (OffsetOutOfRangeException e) {
            stop(ledger.lost(Math.max(0, hashes.size() - 1)), running);
        } catch (Refusal e) {
            stop(e, running);
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private synchronized void add(ConsumerRecords<byte[], byte[]> records, long end) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            byte[] entry = Ledger.entryOf(record);
            if (record.offset() == hashes.size()) {
                hashes.append(entry);
            } else if (record.offset() > hashes.size()
                    || !Arrays.equals(hashes.hash(0, record.offset()), Merkle.leafHash(entry))) {
                throw ledger.lost(Math.min(record.offset(), hashes.size()));
            }
            time = LedgerBatch.timeOf(entry);
            caughtUp |= record.offset() + 1 >= end;
        }
        caughtUp |= end == 0 && hashes.size() == 0;
        notifyAll();
    }

    private void stop(Refusal cause, Worker running) {
        LOG.error("No more checkpoints are signed: {}", cause.getMessage());
        synchronized (this) {
            broken = cause.getMessage();
            notifyAll();
        }
        while (running.pause(Duration.ofHours(1))) {
            LOG.error("No checkpoints are signed: {}", cause.getMessage());
        }
    }

    private void seal() throws IOException {
        Checkpoint now = Checkpoint.of(origin, hashes, hashes.size());
        hashes.sync();
        Path draft = Files.write(
                seal.resolveSibling("seal.tmp"),
                Json.bytes(Json.object()
                        .put("format", FORMAT)
                        .put("origin", origin)
                        .put("size", now.size())
                        .put("root", now.root())));
        Files.move(draft, seal, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() {
        worker.close();
        batches.close();
        IOUtils.closeQuietly(hashes::close);
    }
}
