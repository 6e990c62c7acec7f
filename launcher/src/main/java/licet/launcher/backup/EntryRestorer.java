package licet.launcher.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.IntStream;
import licet.policy.model.Version;
import licet.runtime.consentlog.Change;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import licet.transparency.maintenance.IndexContents;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Puts an archive's entries, in their order, where they belong among this installation's partitions and shards. */
final class EntryRestorer {
    private final Cluster cluster;
    private final IndexContents index;
    private final String backup;
    private Outbox outbox;
    private boolean settled;

    EntryRestorer(Cluster cluster, IndexContents index, String backup) {
        this.cluster = cluster;
        this.index = index;
        this.backup = backup;
        // Of two versions with one identity, the first counts.
        outbox = cluster.orderedOutbox();
    }

    void add(ArchiveEntry entry) {
        switch (entry.kind()) {
            case VERSION -> append(entry);
            case CHANGE -> {
                settle();
                append(entry);
            }
            case EVENT -> outbox.add(cluster.bySubject(Topic.POLICY_LOG, entry.name(), entry.value()));
            case RESULT -> index.write(IndexContents.Kind.RESULT, entry.name(), entry.value(), backup);
            case REFUSED -> index.write(IndexContents.Kind.REFUSED, entry.name(), entry.value(), backup);
            case AUDIT -> index.write(IndexContents.Kind.AUDIT, entry.name(), entry.value(), backup);
            case FACT ->
                outbox.add(new ProducerRecord<>(
                        cluster.name(Topic.REGISTRY), entry.name().getBytes(UTF_8), entry.value()));
        }
    }

    /** Returns once everything is stored. */
    void finish() {
        settle();
        outbox.awaitStored();
        index.flush();
    }

    private void append(ArchiveEntry entry) {
        IntStream partitions = Change.read(entry.value()) instanceof Change.NewVersion added
                        && added.version().kind() == Version.Kind.CONSENT
                ? IntStream.of(cluster.partitionOf(added.version().owner()))
                : IntStream.range(0, cluster.partitions());
        partitions.forEach(partition -> outbox.add(new ProducerRecord<>(
                cluster.name(Topic.CONSENTS), partition, entry.name().getBytes(UTF_8), entry.value())));
        index.writeVersion(entry.value());
    }

    /** The versions so far have had their effect, so the index and the repair of results take up after them. */
    private void settle() {
        if (!settled) {
            settled = true;
            outbox.awaitStored();
            outbox = cluster.orderedOutbox();
            Offsets ends = cluster.ends(Topic.CONSENTS);
            cluster.commit(Group.REPAIR, ends);
            cluster.commit(Group.INDEXER, ends);
        }
    }
}
