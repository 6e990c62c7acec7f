package licet.consent.replica;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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

        /** The change is one more version, or one that the store had. */
        default void added(Version version) {
            changed(version.kind(), version.owner());
        }

        /** These subjects, by pseudonym, have objections in a new mark, and no version that would tell their ID. */
        default void objected(Set<String> pseudonyms) {}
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
        // The registry may have told of a mark before the log does. What that mark keeps of these must be read now.
        versions.stream()
                .filter(erasures::covers)
                .forEach(version -> listener.changed(version.kind(), version.owner()));
        versions.removeIf(erasures::covers);
        if (!versions.isEmpty()) {
            store.add(versions);
            versions.forEach(listener::added);
        }
        Set<String> unnamed = new HashSet<>();
        for (Change.Erasure erasure : erased) {
            Optional<String> subject = store.erase(erasure);
            if (subject.isPresent()) {
                listener.changed(Version.Kind.CONSENT, subject.get());
            } else if (!erasure.objections().isEmpty()) {
                unnamed.add(erasure.pseudonym());
            }
        }
        if (!unnamed.isEmpty()) {
            listener.objected(unnamed);
        }
        return Offsets.positions(consumer);
    }

    @Override
    public void close() {
        consumer.close();
    }
}
