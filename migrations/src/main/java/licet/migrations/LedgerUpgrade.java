package licet.migrations;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import licet.ledger.Salts;
import licet.runtime.consentlog.ChangeLog;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.registry.Fact;
import licet.runtime.worker.Worker;
import licet.transparency.index.Documents;
import licet.transparency.index.LedgerFields;
import licet.transparency.index.LedgerFirstWriter;
import licet.transparency.pipeline.StageWait;
import licet.transparency.store.Document;
import licet.transparency.store.Family;
import licet.transparency.store.ResultStore;
import licet.transparency.store.Scan;
import licet.transparency.store.StoredDocument;
import licet.transparency.store.WriteOutcome;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Commits the records that release 7342b89 stored, which had no ledger. That happens once in an installation's life, or a
 * document that somebody slips in later would be committed too. Nothing else may write to the store meanwhile.
 */
public final class LedgerUpgrade {

    private static final int BATCH_BYTES = 2 << 20;

    private final Cluster cluster;
    private final Documents documents;
    private final LedgerFirstWriter writer;
    private final ResultStore store;
    private final Supplier<byte[]> seed;

    /** {@code seed} gives the same bytes to every attempt, so that a record whose leaf was appended before a crash gets the same salt. */
    LedgerUpgrade(Cluster cluster, Documents documents, LedgerFirstWriter writer, Supplier<byte[]> seed) {
        this.cluster = cluster;
        this.documents = documents;
        this.writer = writer;
        store = writer.store();
        this.seed = Suppliers.memoize(seed::get);
    }

    void run(Worker worker) {
        storeEarlierChanges();
        for (Family family : Family.COMMITTED) {
            // A process of release 6fc4127 may change a document meanwhile, which then needs another pass.
            boolean again = true;
            while (again) {
                again = commitAll(family, worker);
            }
        }
    }

    /** That release indexed neither policies nor marks. The registry has every mark, even after a restore. */
    private void storeEarlierChanges() {
        List<Document> found = new ArrayList<>();
        Consumer<ConsumerRecord<byte[], byte[]>> add =
                record -> Optional.ofNullable(documents.of(record)).ifPresent(found::add);
        TopicPartition first = new TopicPartition(cluster.name(Topic.CONSENTS), 0);
        cluster.read(
                Topic.CONSENTS,
                Offsets.NONE,
                new Offsets(Map.of(first, cluster.committed(Group.INDEXER).of(first))),
                record -> {
                    if (ChangeLog.isApplications(record)) {
                        add.accept(record);
                    }
                });
        cluster.read(Topic.REGISTRY, Offsets.NONE, cluster.ends(Topic.REGISTRY), record -> {
            if (Fact.ERASURE.has(new String(record.key(), UTF_8))) {
                add.accept(record);
            }
        });
        Lists.partition(found, 100)
                .forEach(some -> store.put(store.missing(some)).forEach(WriteOutcome::requireStored));
    }

    /** Returns whether a document changed between its reading and its storing. */
    private boolean commitAll(Family family, Worker worker) {
        store.refresh(List.of(family));
        boolean changed = false;
        List<Document> gathered = new ArrayList<>();
        try (Scan scan = store.scan(family.where(), Duration.ofMinutes(5))) {
            long bytes = 0;
            for (List<StoredDocument> batch : scan.batches()) {
                StageWait.requireRunning(worker);
                for (StoredDocument document : batch) {
                    if (LedgerFields.position(document) == null) {
                        gathered.add(LedgerFields.toCommit(document, saltOf(document), true));
                        bytes += Iterables.getLast(gathered).source().length;
                    }
                }
                if (bytes > BATCH_BYTES) {
                    changed |= overwrite(gathered);
                    bytes = 0;
                }
            }
        }
        return overwrite(gathered) || changed;
    }

    private boolean overwrite(List<Document> gathered) {
        List<WriteOutcome> outcomes = store.overwrite(writer.commit(gathered));
        outcomes.forEach(WriteOutcome::requireStored);
        gathered.clear();
        return outcomes.stream().anyMatch(outcome -> outcome.kind() == WriteOutcome.Kind.OUTDATED);
    }

    private byte[] saltOf(StoredDocument document) {
        return Objects.requireNonNullElseGet(
                LedgerFields.salt(document),
                () -> Salts.of(
                        seed.get(),
                        document.id() + "/"
                                + document.source().path("checkedAt").asLong()));
    }
}
