package licet.backup;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import licet.ledger.Commitment;
import licet.ledger.Ledger;
import licet.ledger.LedgerAppender;
import licet.ledger.LedgerBatch;
import licet.ledger.Removal;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Outbox;
import licet.runtime.scratch.DiskTable;
import licet.runtime.scratch.ScratchFile;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Puts the ledger's entries back at their indices, and tells the ledger which records erasures have taken since the backup. */
final class LedgerRestore implements AutoCloseable {
    private static final int REMOVALS_AT_ONCE = 10_000;

    private final Cluster cluster;
    private final Ledger ledger;
    private final LedgerAppender appender;

    /** An attempt that failed may have written some. */
    private final long written;

    private final DiskTable restored = new DiskTable();
    private final FileChannel listed = ScratchFile.open();
    private @Nullable Outbox entries;

    LedgerRestore(Cluster cluster, InstantSource clock) throws IOException {
        this.cluster = cluster;
        ledger = new Ledger(cluster);
        written = ledger.size();
        appender = ledger.appender(clock);
    }

    void addEntry(ArchiveEntry entry) {
        if (Long.parseLong(entry.name()) >= written) {
            entries = entries == null ? cluster.orderedOutbox() : entries;
            entries.add(record(entry));
        }
    }

    /** Returns once the entries are stored. Nothing may be committed before that. */
    void awaitEntries() {
        if (entries != null) {
            entries.awaitStored();
            entries = null;
        }
    }

    void addLate(ArchiveEntry entry) {
        ProducerRecord<byte[], byte[]> record = record(entry);
        appender.note(LedgerBatch.read(record.key(), record.value()).removals());
    }

    private ProducerRecord<byte[], byte[]> record(ArchiveEntry entry) {
        int end = Integer.BYTES + ByteBuffer.wrap(entry.value()).getInt();
        return ledger.record(
                Arrays.copyOfRange(entry.value(), Integer.BYTES, end),
                Arrays.copyOfRange(entry.value(), end, entry.value().length));
    }

    void addCommitments(ArchiveEntry entry) {
        try {
            Channels.newOutputStream(listed).write(entry.value());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes note of a record that could be read. */
    void restored(@Nullable Commitment commitment) {
        if (commitment != null) {
            restored.put(commitment.bytes(), commitment.bytes());
        }
    }

    /** Notes every record that the backup listed, and that could not be read, as erased. */
    void finish() throws IOException {
        InputStream in = Channels.newInputStream(listed.position(0));
        for (byte[] some = in.readNBytes(REMOVALS_AT_ONCE * Commitment.BYTES);
                some.length > 0;
                some = in.readNBytes(some.length)) {
            List<Removal> erased = new ArrayList<>();
            for (ByteBuffer commitments = ByteBuffer.wrap(some); commitments.hasRemaining(); ) {
                Commitment commitment = Commitment.read(commitments);
                if (restored.get(commitment.bytes()) == null) {
                    erased.add(new Removal.Gone(commitment, Removal.Cause.ERASED));
                }
            }
            appender.note(erased);
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(restored::close, listed);
    }
}
