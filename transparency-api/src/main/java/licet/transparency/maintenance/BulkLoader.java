package licet.transparency.maintenance;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import licet.runtime.failure.Unavailable;
import licet.transparency.index.CommittingWriter;
import licet.transparency.index.Document;
import licet.transparency.index.DocumentLookup;
import licet.transparency.index.Indices;
import licet.transparency.indexing.Indexer;

/** Stores many documents for a command, which must fail if one cannot be stored. For one thread. */
final class BulkLoader {
    private static final int MAX_BYTES = 4 << 20;
    private static final int ATTEMPTS = 10;

    private final UnaryOperator<List<Document>> prepare;
    private final Function<List<Document>, List<JsonNode>> store;
    private final boolean lenient;
    private List<Document> waiting = new ArrayList<>();
    private long bytes;
    private long created;

    private BulkLoader(
            UnaryOperator<List<Document>> prepare, Function<List<Document>, List<JsonNode>> store, boolean lenient) {
        this.prepare = prepare;
        this.store = store;
        this.lenient = lenient;
    }

    /** For copies of documents, which are nothing new to the ledger. */
    static BulkLoader copying(Indices indices) {
        return new BulkLoader(documents -> documents, indices::store, false);
    }

    /** For documents that may have to be committed, or meet others in their place. */
    static BulkLoader committing(CommittingWriter writer) {
        return new BulkLoader(writer::commit, writer::store, false);
    }

    /** The same for records that come again. It passes over those that are stored already, or are wrong in themselves. */
    static BulkLoader replaying(Indices indices, CommittingWriter writer) {
        DocumentLookup lookup = new DocumentLookup(indices);
        return new BulkLoader(documents -> writer.commit(lookup.newer(documents)), writer::store, true);
    }

    void add(Document document) {
        waiting.add(document);
        bytes += document.source().length;
        if (bytes > MAX_BYTES) {
            flush();
        }
    }

    /** Returns once every document so far is stored, or a later revision of it. */
    void flush() {
        waiting = new ArrayList<>(prepare.apply(waiting));
        for (int attempt = 1; !waiting.isEmpty(); attempt++) {
            List<JsonNode> outcomes = store.apply(waiting);
            List<Document> again = new ArrayList<>();
            for (int i = 0; i < waiting.size(); i++) {
                int status = outcomes.get(i).path("status").asInt();
                if (status == 201) {
                    created++;
                } else if ((status == 429 || status == 503) && attempt < ATTEMPTS) {
                    again.add(waiting.get(i));
                } else if (status != 200
                        && status != 409
                        && !(lenient
                                && Indexer.HOPELESS.contains(
                                        outcomes.get(i).at("/error/type").asText()))) {
                    throw new Unavailable("Elasticsearch did not store a document in %s: %d, %s"
                            .formatted(
                                    waiting.get(i).index(),
                                    status,
                                    outcomes.get(i).path("error").path("type").asText()));
                }
            }
            waiting = again;
            if (!again.isEmpty()) {
                LockSupport.parkNanos(Duration.ofMillis(50L << attempt).toNanos());
            }
        }
        bytes = 0;
    }

    /** How many of the stored documents were not there before. */
    long created() {
        return created;
    }
}
