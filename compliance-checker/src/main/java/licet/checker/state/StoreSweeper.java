package licet.checker.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import licet.policy.json.Times;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.worker.Worker;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Supplies the checker's RocksDB stores, and rids their files of erased versions.
 *
 * <p>It works from a thread of its own, because a standby task runs no processor and no punctuator. It does not trust
 * the changelog to have deleted them, because a checker that was away for longer than tombstones last never sees those.
 * And it has RocksDB rewrite the files, which a quiet store never would. Kafka Streams has no public way to do these, so
 * this reaches the database by reflection. A test searches the files, and notices if a new version of Streams closes
 * that way.
 */
public final class StoreSweeper implements KeyValueBytesStoreSupplier, Worker.Job {
    private static final Logger LOG = LoggerFactory.getLogger(StoreSweeper.class);

    private final KeyValueBytesStoreSupplier supplier = Stores.persistentKeyValueStore(TimelineStore.STORE);
    private final Erasures erasures;
    private final Set<KeyValueStore<Bytes, byte[]>> stores = Collections.newSetFromMap(new WeakHashMap<>());

    /** When each database was last swept. A store that is opened again has a new one. */
    private final Map<RocksDB, Long> swept = new WeakHashMap<>();

    public StoreSweeper(Erasures erasures) {
        this.erasures = erasures;
    }

    @Override
    public String name() {
        return supplier.name();
    }

    @Override
    public String metricsScope() {
        return supplier.metricsScope();
    }

    @Override
    public synchronized KeyValueStore<Bytes, byte[]> get() {
        KeyValueStore<Bytes, byte[]> store = supplier.get();
        stores.add(store);
        return store;
    }

    private synchronized List<KeyValueStore<Bytes, byte[]>> stores() {
        return List.copyOf(stores);
    }

    @Override
    public void run(Worker worker) {
        while (worker.pause(Collections.min(List.of(erasures.cleanUpInterval(), Duration.ofMinutes(1))))) {
            sweep(System.currentTimeMillis());
        }
    }

    /**
     * Sweeps each store once after it has opened, and then for as long as some erasure is within its period: a store
     * that is restored meanwhile gets the deleted bytes back from its changelog.
     */
    void sweep(long now) {
        if (erasures.isEmpty()) {
            return;
        }
        boolean recent = !erasures.recent().isEmpty();
        for (KeyValueStore<Bytes, byte[]> store : stores()) {
            try {
                // Streams closes a store under the same lock, so the database stays open meanwhile.
                synchronized (store) {
                    Field field = RocksDBStore.class.getDeclaredField("db");
                    field.setAccessible(true);
                    if (store.isOpen() && field.get(store) instanceof RocksDB db && isDue(db, recent, now)) {
                        deleteErased(db);
                        compact(db);
                        swept.put(db, now);
                    }
                }
            } catch (ReflectiveOperationException | RocksDBException e) {
                LOG.error("Erased consents may linger in the checker's files; remove its folder to be rid of them", e);
            }
        }
    }

    private boolean isDue(RocksDB db, boolean recent, long now) {
        Long last = swept.get(db);
        return last == null
                || (recent && now - last >= erasures.cleanUpInterval().toMillis());
    }

    /** This goes past the changelog, so it leaves a note by which the active task deletes the version there too. */
    private void deleteErased(RocksDB db) throws RocksDBException {
        try (RocksIterator records = db.newIterator();
                WriteBatch deletions = new WriteBatch();
                WriteOptions unlogged = new WriteOptions().setDisableWAL(true)) {
            for (records.seekToFirst(); records.isValid(); records.next()) {
                String key = new String(records.key(), UTF_8);
                String pseudonym = TimelineStore.pseudonymIn(key);
                if (DeferredEvents.isErased(key, erasures)
                        || (pseudonym != null
                                && erasures.coversPseudonym(pseudonym, Times.EARLIEST)
                                && erasures.covers(Change.read(records.value())))) {
                    deletions.put(Deletions.note(key).getBytes(UTF_8), new byte[0]);
                    deletions.delete(records.key());
                }
            }
            records.status();
            db.write(unlogged, deletions);
        }
    }

    private static void compact(RocksDB db) throws RocksDBException {
        try (CompactRangeOptions options = new CompactRangeOptions()
                .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForce)) {
            db.compactRange(db.getDefaultColumnFamily(), null, null, options);
        }
    }
}
