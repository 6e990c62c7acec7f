package licet.checker.state;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Deletes twice. A crash can leave a deletion on the disk but not in the changelog. The replayed erasure then finds
 * nothing to delete, and the changelog would keep the record for ever.
 */
final class Deletions {
    /** Starts the key of a note that another key is to be deleted again. */
    private static final String NOTE = "deleted\n";

    private Deletions() {}

    /** The key of the note that a key is to be deleted again. */
    static String note(String key) {
        return NOTE + key;
    }

    static void delete(KeyValueStore<String, byte[]> store, String key) {
        store.put(note(key), new byte[0]);
        store.delete(key);
    }

    static void repeat(KeyValueStore<String, byte[]> store) {
        List<String> notes = new ArrayList<>();
        try (StringSerializer keys = new StringSerializer();
                KeyValueIterator<String, byte[]> records = store.prefixScan(NOTE, keys)) {
            records.forEachRemaining(record -> notes.add(record.key));
        }
        for (String note : notes) {
            store.delete(note.substring(NOTE.length()));
            store.delete(note);
        }
    }
}
