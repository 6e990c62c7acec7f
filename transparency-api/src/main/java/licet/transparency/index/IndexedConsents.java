package licet.transparency.index;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import org.jspecify.annotations.Nullable;

/** Reads subjects' histories from the index, which is about a second behind the consent log. */
public final class IndexedConsents {
    /** So many subjects are read at a time. */
    public static final int BATCH = 500;

    private final Indices indices;

    public IndexedConsents(Indices indices) {
        this.indices = indices;
    }

    public static Version version(JsonNode document) {
        byte[] record = Stamps.version(document);
        return VersionJson.readOwn(record, 0, record.length);
    }

    /** Visits each of some subjects with the documents of their versions, of which there may be none. It holds few long histories at a time. */
    public void read(List<String> subjects, BiConsumer<String, List<Scan.Found>> visitor) {
        Map<String, List<Scan.Found>> histories = subjects.isEmpty() ? Map.of() : histories(subjects);
        if (histories == null) {
            read(subjects.subList(0, subjects.size() / 2), visitor);
            read(subjects.subList(subjects.size() / 2, subjects.size()), visitor);
        } else {
            subjects.forEach(subject -> visitor.accept(subject, histories.getOrDefault(subject, List.of())));
        }
    }

    /** Null if they are several, and too long together. */
    private @Nullable Map<String, List<Scan.Found>> histories(List<String> subjects) {
        Map<String, List<Scan.Found>> histories = new HashMap<>();
        long bytes = 0;
        try (Scan scan = new Scan(
                indices, indices.stem(Indices.Family.VERSIONS) + "*", null, Queries.anyOf("userID", subjects), "5m")) {
            for (List<Scan.Found> batch = scan.next(); !batch.isEmpty(); batch = scan.next()) {
                for (Scan.Found found : batch) {
                    histories
                            .computeIfAbsent(found.source().path("userID").asText(), first -> new ArrayList<>())
                            .add(found);
                    bytes += found.source().path(Documents.SEARCH).path("bytes").asLong(1_000);
                }
                if (bytes > Hits.PAGE_BYTES && subjects.size() > 1) {
                    return null;
                }
            }
        }
        return histories;
    }

    /** Visits, a batch at a time, the subjects of the documents that a query selects, each with their number of documents. */
    public void forEachSubject(Indices.Family family, Query query, Consumer<Map<String, Long>> visitor) {
        for (String after = null; ; ) {
            Map<String, Long> batch = new LinkedHashMap<>();
            JsonNode reply = new Counting(family, query)
                    .with("subjects", Counting.inOrder("userID", BATCH, after))
                    .ask(indices);
            for (JsonNode bucket : Counting.buckets(reply, "subjects")) {
                after = bucket.at("/key/value").asText();
                batch.put(after, bucket.path("doc_count").asLong());
            }
            visitor.accept(batch);
            if (batch.size() < BATCH) {
                return;
            }
        }
    }
}
