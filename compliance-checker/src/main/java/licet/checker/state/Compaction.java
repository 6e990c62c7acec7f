package licet.checker.state;

import java.lang.reflect.Field;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.slf4j.LoggerFactory;

/**
 * Has RocksDB rewrite a store's files without what was deleted. Left alone, a quiet store never would, and Kafka Streams
 * has no public way to ask. A test searches the files, so it notices if a new version of Streams closes this one.
 */
final class Compaction {
    private Compaction() {}

    static void run(StateStore store) {
        StateStore inner = store;
        while (inner instanceof WrappedStateStore<?, ?, ?> wrapper) {
            inner = wrapper.wrapped();
        }
        try (CompactRangeOptions options = new CompactRangeOptions()
                .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForce)) {
            Field field = RocksDBStore.class.getDeclaredField("db");
            field.setAccessible(true);
            RocksDB db = (RocksDB) field.get(inner);
            db.compactRange(db.getDefaultColumnFamily(), null, null, options);
        } catch (ReflectiveOperationException | RocksDBException e) {
            LoggerFactory.getLogger(Compaction.class)
                    .error("Erased consents may linger in the checker's files; remove its folder to be rid of them", e);
        }
    }
}
