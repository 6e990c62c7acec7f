package licet.consent.replica;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import licet.policy.model.Version;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Applies the consent log to an RDF store, from given offsets on. For one thread at a time. */
final class LogReader implements AutoCloseable {
    /** Is told of each subject or application whose versions have changed in the store. */
    interface Listener {
        void changed(Version.Kind kind, String owner);
    }

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Erasures erasures;
    private final RdfStore store;
    private final Listener listener;

    LogReader(Cluster cluster, Erasures erasures, RdfStore store, Offsets from, Listener listener) {
        this.erasures = erasures;
        this.store = store;
        this.listener = listener;
        consumer = cluster.follower(Topic.CONSENTS);
        consumer.assignment().forEach(partition -> consumer.seek(partition, from.of(partition)));
    }

    /** Applies what the log has next, waiting briefly for it, and returns how far the store then is. */
    Offsets advance() {
        List<Version> versions = new ArrayList<>();
        List<Change.Erasure> erased = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(200))) {
            Change change = Change.read(record.value());
            if (change instanceof Change.NewVersion added) {
                versions.add(added.version());
            } else if (change instanceof Change.Erasure erasure) {
                erasures.add(erasure);
                erased.add(erasure);
            }
        }
        versions.removeIf(erasures::covers);
        if (!versions.isEmpty()) {
            store.add(versions);
            versions.forEach(version -> listener.changed(version.kind(), version.owner()));
        }
        erased.forEach(
                erasure -> store.erase(erasure).ifPresent(subject -> listener.changed(Version.Kind.CONSENT, subject)));
        return Offsets.positions(consumer);
    }

    @Override
    public void close() {
        consumer.close();
    }
}
