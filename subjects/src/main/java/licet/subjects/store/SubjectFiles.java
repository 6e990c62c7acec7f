package licet.subjects.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import licet.runtime.failure.Unavailable;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The RocksDB database behind a {@link SubjectStore}. Safe to share between threads.
 *
 * <p>Writes are not synced. After a crash or a power cut RocksDB has some prefix of them, which is enough because each
 * includes the position on the log. Every block has a checksum, and a database that fails one is built again.
 */
final class SubjectFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SubjectFiles.class);

    /** All of its memory outside the heap. */
    private static final long MEMORY_BYTES = 128 << 20;

    private static final int PAGE_ENTRIES = 4_096;
    private static final int PAGE_BYTES = 4 << 20;
    private static final String ORIGIN = "origin";

    /** RocksDB cannot open a folder without this file. */
    private static final String ROOT_FILE = "CURRENT";

    static {
        RocksDB.loadLibrary();
    }

    /** Changes that are written together or not at all. */
    static final class Edit {
        private final Map<String, byte @Nullable []> values = new HashMap<>();

        void put(String key, byte[] value) {
            values.put(key, value);
        }

        void delete(String key) {
            values.put(key, null);
        }
    }

    private interface Access<T> {
        @Nullable
        T run() throws RocksDBException;
    }

    private final Path folder;
    private final LRUCache cache = new LRUCache(MEMORY_BYTES);
    private final WriteBufferManager buffers = new WriteBufferManager(MEMORY_BYTES / 2, cache);
    private final BloomFilter filter = new BloomFilter();
    private final Options options = new Options()
            .setCreateIfMissing(true)
            .setManualWalFlush(true)
            .setAllowConcurrentMemtableWrite(false)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(2)
            .setAllowFAllocate(false)
            .setWriteBufferSize(MEMORY_BYTES / 4)
            .setWriteBufferManager(buffers)
            // Most writes first ask for a key that is not there.
            .setMemtableWholeKeyFiltering(true)
            .setMemtablePrefixBloomSizeRatio(0.02)
            .setTableFormatConfig(new BlockBasedTableConfig()
                    .setBlockCache(cache)
                    .setBlockSize(16 << 10)
                    .setCacheIndexAndFilterBlocks(true)
                    .setFilterPolicy(filter));
    private final WriteOptions unsynced = new WriteOptions();

    /** To use a database that has been closed would crash the JVM, so every use holds the read lock. */
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();

    private final RocksDB db;
    private boolean closed;
    private volatile boolean broken;

    /** Opens the database in a folder. It starts empty unless the folder has a whole one of this {@code origin}. */
    SubjectFiles(Path folder, String origin) throws IOException {
        this.folder = folder;
        byte[] expected = origin.getBytes(UTF_8);
        RocksDB found = Files.exists(folder.resolve(ROOT_FILE)) ? reopen(expected) : null;
        if (found == null) {
            FileUtils.deleteDirectory(folder.toFile());
            try {
                found = RocksDB.open(options, Files.createDirectories(folder).toString());
                found.put(ORIGIN.getBytes(UTF_8), expected);
            } catch (RocksDBException e) {
                throw new IOException("cannot create the store of subjects in " + folder + ": " + e.getMessage(), e);
            }
        }
        db = found;
    }

    private @Nullable RocksDB reopen(byte[] origin) throws IOException {
        RocksDB found = null;
        try {
            found = RocksDB.open(options, folder.toString());
            if (Arrays.equals(found.get(ORIGIN.getBytes(UTF_8)), origin)) {
                return found;
            }
        } catch (RocksDBException e) {
            if (e.getStatus() != null && e.getStatus().getSubCode() == Status.SubCode.NoSpace) {
                throw new IOException("cannot open the store of subjects in " + folder + ": " + e.getMessage(), e);
            }
            LOG.warn("The store of subjects in {} is damaged, and is built again: {}", folder, e.getMessage());
        }
        if (found != null) {
            found.close();
        }
        return null;
    }

    byte @Nullable [] get(String key) {
        return access(() -> db.get(key.getBytes(UTF_8)));
    }

    /** The values of some keys, in their order, with null for each that has none. RocksDB's Java binding also gives null for one that is damaged. */
    List<byte @Nullable []> getAll(List<byte[]> keys) {
        return requireNonNull(access(() -> db.multiGetAsList(keys)));
    }

    /** Visits the values whose keys start with a prefix, in the order of the keys. A slow visitor holds nothing open. */
    void forEachValue(String prefix, Consumer<byte[]> visitor) {
        scan(prefix, false, (key, value) -> visitor.accept(value));
    }

    /** The same, with the rest of each key. */
    void forEach(String prefix, BiConsumer<String, byte[]> visitor) {
        scan(prefix, true, visitor);
    }

    private void scan(String prefix, boolean withKeys, BiConsumer<String, byte[]> visitor) {
        byte[] from = prefix.getBytes(UTF_8);
        // UTF-8 has no byte of 0xFF.
        byte[] end = ArrayUtils.add(from, (byte) 0xFF);
        while (from != null) {
            List<Map.Entry<String, byte[]>> page = new ArrayList<>();
            byte[] first = from;
            from = access(() -> {
                try (Slice bound = new Slice(end);
                        ReadOptions within = new ReadOptions().setIterateUpperBound(bound);
                        RocksIterator entries = db.newIterator(within)) {
                    long bytes = 0;
                    for (entries.seek(first); entries.isValid(); entries.next()) {
                        if (page.size() == PAGE_ENTRIES || bytes > PAGE_BYTES) {
                            return entries.key();
                        }
                        byte[] value = entries.value();
                        page.add(Map.entry(
                                withKeys ? new String(entries.key(), UTF_8).substring(prefix.length()) : "", value));
                        bytes += value.length;
                    }
                    entries.status();
                    return null;
                }
            });
            page.forEach(entry -> visitor.accept(entry.getKey(), entry.getValue()));
        }
    }

    void write(Edit edit) {
        change(() -> {
            try (WriteBatch batch = new WriteBatch()) {
                for (Map.Entry<String, byte @Nullable []> entry : edit.values.entrySet()) {
                    if (entry.getValue() == null) {
                        batch.delete(entry.getKey().getBytes(UTF_8));
                    } else {
                        batch.put(entry.getKey().getBytes(UTF_8), entry.getValue());
                    }
                }
                db.write(unsynced, batch);
                return null;
            }
        });
    }

    /** Hands the writes so far to the operating system, so that they outlive this process. */
    void flush() {
        change(() -> {
            db.flushWal(false);
            return null;
        });
    }

    /** Rewrites every file, which leaves out what has been deleted. */
    void compact() {
        access(() -> {
            try (CompactRangeOptions whole = new CompactRangeOptions()
                    .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForce)) {
                db.compactRange(db.getDefaultColumnFamily(), null, null, whole);
                return null;
            }
        });
    }

    /** Whether a write or a checksum has failed, so that only a new start helps. */
    boolean isBroken() {
        return broken;
    }

    /**
     * Once a write has failed, as on a full disk, RocksDB refuses every later one. To open it again here would lose writes that
     * readers have already seen.
     */
    private void change(Access<Void> change) {
        access(() -> {
            try {
                return change.run();
            } catch (RocksDBException e) {
                LOG.error(
                        "The store of subjects in {} cannot be written, so this process ends: {}",
                        folder,
                        e.getMessage());
                broken = true;
                throw e;
            }
        });
    }

    private <T> @Nullable T access(Access<T> access) {
        inUse.readLock().lock();
        try {
            if (closed) {
                throw new Unavailable("Licet is stopping");
            }
            return access.run();
        } catch (RocksDBException e) {
            if (e.getStatus() != null && e.getStatus().getCode() == Status.Code.Corruption) {
                LOG.error("The store of subjects in {} is damaged; the next start builds it again", folder, e);
                broken = true;
                FileUtils.deleteQuietly(folder.resolve(ROOT_FILE).toFile());
            }
            throw new Unavailable("the store of subjects cannot be used: " + e.getMessage(), e);
        } finally {
            inUse.readLock().unlock();
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        db.cancelAllBackgroundWork(false);
        inUse.writeLock().lock();
        try {
            closed = true;
            db.close();
            List.of(unsynced, options, filter, buffers, cache).forEach(part -> part.close());
        } finally {
            inUse.writeLock().unlock();
        }
    }
}
