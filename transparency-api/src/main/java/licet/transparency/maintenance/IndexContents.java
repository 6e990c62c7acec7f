package licet.transparency.maintenance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import licet.ledger.BatchReader;
import licet.ledger.Commitment;
import licet.ledger.Leaf;
import licet.ledger.LeafPosition;
import licet.ledger.Ledger;
import licet.ledger.Removal;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import licet.transparency.elasticsearch.ElasticsearchSettings;
import licet.transparency.elasticsearch.ElasticsearchStore;
import licet.transparency.index.BulkLoader;
import licet.transparency.index.Documents;
import licet.transparency.index.LedgerFields;
import licet.transparency.index.LedgerFirstWriter;
import licet.transparency.index.RetentionMark;
import licet.transparency.repair.VersionEffects;
import licet.transparency.store.Document;
import licet.transparency.store.Family;
import licet.transparency.store.StoredDocument;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * What the indices hold, for a backup to read and a restore to write. For one thread.
 *
 * <p>A backup has the ledger as it was at its start. A document that was committed later, or not yet, is marked, and the
 * restore commits it with the same salt. Any other keeps its stamp as it is, so a restore vouches for nothing that was changed.
 */
public final class IndexContents implements AutoCloseable {

    /** Is given documents that no known erasure covers. */
    public interface Reader {
        /** {@code subjects} are the pseudonyms of those whose erasure would remove it. */
        void accept(Family family, String id, byte[] source, List<String> subjects);

        /** Is given the commitment of each personal record, erased or not, so that a restore can tell the ledger which it has lost to erasures. */
        void committed(Commitment commitment);
    }

    /** Marks, in {@link Documents#SEARCH}, a document that the restore must commit. */
    private static final String TO_COMMIT = "commit";

    private static final int REMOVALS_AT_ONCE = 10_000;

    private final ServiceContext context;
    private final ElasticsearchStore store;
    private final Documents documents;
    private final BulkLoader loading;
    private final BulkLoader versions;
    private final Ledger ledger;
    private final BatchReader batches;
    private final List<Removal> expired = new ArrayList<>();

    /** {@code shards} is the number for each month's results, if any are written. */
    public IndexContents(ServiceContext context, ElasticsearchSettings elasticsearch, int shards) {
        this.context = context;
        store = new ElasticsearchStore(
                elasticsearch, context.cluster().settings().prefix(), shards, context.clock());
        documents = Documents.of(context);
        ledger = new Ledger(context.cluster());
        batches = new BatchReader(context.cluster());
        LedgerFirstWriter writer = new LedgerFirstWriter(store, context);
        loading = BulkLoader.of(writer);
        versions = BulkLoader.replaying(writer);
    }

    /** Whether there is no result, consent or refused record. */
    public boolean isEmpty() {
        store.refresh(Family.PERSONAL);
        return Family.PERSONAL.stream().noneMatch(family -> store.has(family.where()));
    }

    /** Reads all of some families that has been indexed, for a backup that has so many entries of the ledger. */
    public void read(List<Family> families, long entries, Reader reader) {

        for (Family family : families) {
            store.forEach(family.where(), found -> {
                StoredDocument stored = documents.current(found);
                LeafPosition position = LedgerFields.position(stored);
                Commitment commitment =
                        position == null ? null : LedgerFields.commitmentIfInPlace(stored, context.secret());
                if (commitment != null && Family.PERSONAL.contains(family)) {
                    reader.committed(commitment);
                }
                offer(
                        family,
                        stored,
                        position != null
                                && commitment != null
                                && position.entry() >= entries
                                && position.entry() < ledger.size()
                                && batches.holds(position, commitment),
                        reader);
            });
        }
    }

    /** The commitment that the indexer makes for a record of the consent log; null if it makes none. */
    public @Nullable Commitment commitmentOf(byte[] key, byte[] change) {
        List<Document> made = new ArrayList<>();
        Optional.ofNullable(documents.of(onConsentLog(key, change), made::add)).ifPresent(made::add);
        return made.isEmpty() ? null : requireNonNull(made.get(0).leaf()).commitment();
    }

    private ConsumerRecord<byte[], byte[]> onConsentLog(byte[] key, byte[] change) {
        return new ConsumerRecord<>(context.cluster().name(Topic.CONSENTS), 0, 0, key, change);
    }

    /** Reads a record of the family's topic as the indexer will store it. */
    public void readUnindexed(Family family, ConsumerRecord<byte[], byte[]> record, Reader reader) {
        Document document;
        try {
            document = documents.of(
                    record,
                    erased -> reader.committed(requireNonNull(erased.leaf()).commitment()));
        } catch (Refusal e) {
            readRefused(record, e.reason(), reader);
            return;
        }
        if (document != null) {
            Leaf leaf = document.leaf();
            if (leaf != null && family == Family.RESULTS) {
                reader.committed(leaf.commitment());
            }
            offer(family, document.stored(), leaf != null, reader);
        }
    }

    /** Reads a record as it will be stored once a service has refused it. */
    public void readRefused(ConsumerRecord<byte[], byte[]> record, String reason, Reader reader) {
        ProducerRecord<byte[], byte[]> report = Rejection.record(context.cluster(), record, reason);
        readUnindexed(
                Family.REJECTED,
                new ConsumerRecord<>(
                        report.topic(),
                        0,
                        0,
                        record.timestamp(),
                        record.timestampType(),
                        0,
                        0,
                        report.key(),
                        report.value(),
                        report.headers(),
                        Optional.empty()),
                reader);
    }

    /** Stores a document that was read from another installation, for the backup with that ID. Returns its commitment, if it has a salt. One that retention has deleted since is left out. */
    public @Nullable Commitment write(Family family, String id, byte[] source, String backup, RetentionMark retention) {
        ObjectNode document = (ObjectNode) Json.parseOwn(source);
        if (family == Family.RESULTS) {
            document.withObjectProperty(StoredDocument.SEARCH)
                    .put(
                            "partition",
                            context.cluster()
                                    .partitionOf(document.path("userID").asText()));
        }
        // A refused record's ID is its offset, and the new topics will come to that offset again.
        StoredDocument stored = new StoredDocument(
                family, family == Family.REJECTED && !id.contains("@") ? id + "@" + backup : id, document);

        byte[] salt = LedgerFields.salt(stored);
        boolean toCommit = document.withObjectProperty(StoredDocument.SEARCH).remove(TO_COMMIT) != null;
        Commitment commitment = LedgerFields.commitment(stored);
        if (!retention.covers(stored)) {
            loading.add(
                    toCommit && salt != null
                            ? LedgerFields.toCommit(stored, salt, false)
                            : documents.current(stored).toStore());
        } else if (commitment != null) {
            expired.add(new Removal.Gone(commitment, Removal.Cause.EXPIRED));
            if (expired.size() == REMOVALS_AT_ONCE) {
                noteExpired();
            }
        }
        return commitment;
    }

    private void noteExpired() {
        ledger.appender(context.clock()).note(expired);
        expired.clear();
    }

    /** Stores what the indexer would make of a record of the consent log, unless a document is in its place. Returns its commitment, or null. */
    public @Nullable Commitment writeChange(byte[] key, byte[] change) {
        Document document = documents.of(onConsentLog(key, change));
        if (document == null) {
            return null;
        }
        loading.flush();
        versions.add(document);
        return requireNonNull(document.leaf()).commitment();
    }

    /** Returns once all that was written can be found. */
    public void flush() {
        noteExpired();
        loading.flush();
        versions.flush();
        VersionEffects.request(context);
        store.refresh(Family.ALL);
    }

    private void offer(Family family, StoredDocument stored, boolean toCommit, Reader reader) {
        ObjectNode search =
                stored.source().withObjectProperty(StoredDocument.SEARCH).without(TO_COMMIT);
        if (toCommit) {
            search.put(TO_COMMIT, true);
        }
        if (!stored.isErased(context.erasures())) {
            reader.accept(family, stored.id(), Json.bytes(stored.source()), stored.subjects());
        }
    }

    @Override
    public void close() {
        batches.close();
        store.close();
    }
}
