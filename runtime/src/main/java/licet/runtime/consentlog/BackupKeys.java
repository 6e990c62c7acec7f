package licet.runtime.consentlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import licet.policy.json.Json;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The compacted topic of {@link BackupKey}s. It also lists the backups, each after all the keys that it needs. */
public final class BackupKeys {
    private static final String KEY = "key/";
    private static final String BACKUP = "backup/";

    private final Cluster cluster;

    public BackupKeys(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Whether a backup has ever stored something here. */
    public boolean isUsed() {
        return Offsets.NONE.behind(cluster.ends(Topic.BACKUP_KEYS)) > 0;
    }

    /** The record of a key. Its name must not tell whose it is, since the tombstone has it too. */
    public ProducerRecord<byte[], byte[]> storing(String name, BackupKey key) {
        return record(KEY + name, Json.bytes(key.json()));
    }

    /** The record that says that every key of a backup is stored. */
    public ProducerRecord<byte[], byte[]> completion(String backup) {
        return record(BACKUP + backup, Json.bytes(Json.object().put("format", BackupKey.FORMAT)));
    }

    /** Visits every key with its name, ended ones too until Kafka has compacted them away, and every backup's ID. */
    public void read(BiConsumer<String, BackupKey> keys, Consumer<String> backups) {
        cluster.read(Topic.BACKUP_KEYS, Offsets.NONE, cluster.ends(Topic.BACKUP_KEYS), record -> {
            String name = new String(record.key(), UTF_8);
            if (record.value() != null && name.startsWith(KEY)) {
                keys.accept(name.substring(KEY.length()), BackupKey.read(Json.parseOwn(record.value())));
            } else if (record.value() != null && name.startsWith(BACKUP)) {
                backups.accept(name.substring(BACKUP.length()));
            }
        });
    }

    /** Writes a tombstone for every key that an erasure has ended. */
    public void removeEnded(Erasures erasures) {
        if (!isUsed()) {
            return;
        }
        Outbox outbox = cluster.outbox();
        read(
                (name, key) -> {
                    if (key.isEnded(erasures)) {
                        outbox.add(record(KEY + name, null));
                    }
                },
                backup -> {});
        // Kafka compacts closed segments only, and closes one only when a record arrives.
        outbox.add(record("nudge", null));
        outbox.awaitStored();
    }

    private ProducerRecord<byte[], byte[]> record(String name, byte @Nullable [] value) {
        return new ProducerRecord<>(cluster.name(Topic.BACKUP_KEYS), 0, name.getBytes(UTF_8), value);
    }
}
