package licet.transparency.maintenance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Topic;
import licet.runtime.service.ServiceContext;
import licet.transparency.index.Document;
import licet.transparency.index.Documents;
import licet.transparency.index.ElasticsearchSettings;
import licet.transparency.index.Indices;
import licet.transparency.index.Indices.Family;
import licet.transparency.index.Queries;
import licet.transparency.index.StoredDocument;
import licet.transparency.repair.VersionEffects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What the indices hold, for a backup to read and a restore to write. For one thread. */
public final class IndexContents implements AutoCloseable {
    /** The kinds of document that the consent log cannot give again. */
    public enum Kind {
        RESULT(Family.RESULTS),
        REFUSED(Family.REJECTED),
        AUDIT(Family.AUDIT);

        private final Family family;

        Kind(Family family) {
            this.family = family;
        }
    }

    /** Is given documents that no known erasure covers. */
    public interface Reader {
        /** {@code subjects} are the pseudonyms of those whose erasure would remove it. */
        void accept(Kind kind, String id, byte[] source, List<String> subjects);
    }

    private final ServiceContext context;
    private final Indices indices;
    private final Documents documents;
    private final BulkLoader loading;

    /** {@code shards} is the number for each month's results, if any are written. */
    public IndexContents(ServiceContext context, ElasticsearchSettings elasticsearch, int shards) {
        this.context = context;
        indices = new Indices(elasticsearch, context.cluster().settings().prefix(), shards);
        documents = Documents.of(context, indices);
        loading = new BulkLoader(indices);
    }

    /** Whether there is no result, consent or refused record. */
    public boolean isEmpty() {
        indices.refreshAll();
        return Family.PERSONAL.stream()
                .noneMatch(family -> indices.edits().has(indices.stem(family) + "*", Queries.all(List.of())));
    }

    /** Reads all that has been indexed. */
    public void read(Reader reader) {
        for (Kind kind : Kind.values()) {
            new IndexDump(indices, kind.family).all(stored -> offer(kind, documents.current(stored), reader));
        }
    }

    /** Reads a record of the kind's topic as the indexer will store it. */
    public void readUnindexed(Kind kind, ConsumerRecord<byte[], byte[]> record, Reader reader) {
        Document document;
        try {
            document = documents.of(record);
        } catch (Refusal e) {
            readRefused(record, e.reason(), reader);
            return;
        }
        if (document != null) {
            offer(
                    kind,
                    new StoredDocument(kind.family, document.id(), (ObjectNode) Json.parseOwn(document.source())),
                    reader);
        }
    }

    /** Reads a record as it will be stored once a service has refused it. */
    public void readRefused(ConsumerRecord<byte[], byte[]> record, String reason, Reader reader) {
        ProducerRecord<byte[], byte[]> report = Rejection.record(context.cluster(), record, reason);
        readUnindexed(
                Kind.REFUSED,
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

    /** Stores a document that was read from another installation, for the backup with that ID. */
    public void write(Kind kind, String id, byte[] source, String backup) {
        ObjectNode document = (ObjectNode) Json.parseOwn(source);
        if (kind == Kind.RESULT) {
            document.withObjectProperty(Documents.SEARCH)
                    .put(
                            "partition",
                            context.cluster()
                                    .partitionOf(document.path("userID").asText()));
        }
        // A refused record's ID is its offset, and the new topics will come to that offset again.
        StoredDocument stored = new StoredDocument(
                kind.family, kind == Kind.REFUSED && !id.contains("@") ? id + "@" + backup : id, document);
        loading.add(documents.current(stored).in(indices.name(kind.family, stored.time())));
    }

    /** Stores what the indexer would make of a record of the consent log. */
    public void writeVersion(byte[] change) {
        Document document =
                documents.of(new ConsumerRecord<>(context.cluster().name(Topic.CONSENTS), 0, 0, null, change));
        if (document != null) {
            loading.add(document);
        }
    }

    /** Returns once all that was written can be found. */
    public void flush() {
        loading.flush();
        new VersionEffects(indices, context.engine().judge()).reviseAll();
        indices.refresh(Stream.of(Family.values())
                .map(family -> indices.stem(family) + "*")
                .toList());
    }

    private void offer(Kind kind, StoredDocument stored, Reader reader) {
        if (!stored.isErased(context.erasures())) {
            reader.accept(kind, stored.id(), Json.bytes(stored.source()), stored.subjects());
        }
    }

    @Override
    public void close() {
        indices.close();
    }
}
