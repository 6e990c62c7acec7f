package licet.transparency.maintenance;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import licet.runtime.failure.Unavailable;
import licet.transparency.index.Document;
import licet.transparency.index.Indices;
import licet.transparency.indexing.Indexer;

/** Stores many documents for a command, which must fail if one cannot be stored. For one thread. */
final class BulkLoader {
    private static final int MAX_BYTES = 4 << 20;
    private static final int ATTEMPTS = 10;

    private final Indices indices;
    private final boolean lenient;
    private List<Document> waiting = new ArrayList<>();
    private long bytes;
    private long created;

    BulkLoader(Indices indices) {
        this(indices, false);
    }

    /** {@code lenient} passes over documents that are wrong in themselves. */
    BulkLoader(Indices indices, boolean lenient) {
        this.indices = indices;
        this.lenient = lenient;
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
        for (int attempt = 1; !waiting.isEmpty(); attempt++) {
            List<JsonNode> outcomes = indices.store(waiting);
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
