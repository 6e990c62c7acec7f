package licet.transparency.indexing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import licet.policy.json.Json;
import licet.runtime.consentlog.RevisionStamp;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import licet.transparency.index.Document;
import licet.transparency.index.DocumentLookup;
import licet.transparency.index.Documents;
import licet.transparency.index.Indices;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds, among one batch's results, those that a replaced checker may have written, and has them judged again. Such a
 * result can reach the index after {@code Repair} has looked for it. A result that is right gets no further revision, so
 * this comes to an end.
 */
final class StaleResults {
    /** What two verdicts on one event must agree in. */
    private static final List<String> VERDICT = List.of("reason", "consents", "applicationPolicies");

    private static final int LOOKUPS = 1_000;
    private static final int LOOKUP_BYTES = 4 << 20;

    private final Cluster cluster;
    private final Indices indices;
    private final String results;
    private final List<ConsumerRecord<byte[], byte[]>> revisions = new ArrayList<>();
    private final List<Document> duplicates = new ArrayList<>();

    StaleResults(Cluster cluster, Indices indices) {
        this.cluster = cluster;
        this.indices = indices;
        results = cluster.name(Topic.RESULTS);
    }

    /** Takes note of a record whose document is now in the index, or was dropped because the index has that version or a later one. */
    void note(ConsumerRecord<byte[], byte[]> record, Document document, boolean stored) {
        if (document.version() > 1) {
            revisions.add(record);
        } else if (!stored && record.topic().equals(results)) {
            duplicates.add(document);
        }
    }

    /** Sends the rechecks. */
    void sendTo(Outbox outbox) {
        if (!revisions.isEmpty()) {
            recheckRevisions(outbox);
        }
        int from = 0;
        long bytes = 0;
        for (int to = 1; to <= duplicates.size(); to++) {
            bytes += duplicates.get(to - 1).source().length;
            if (to == duplicates.size() || to - from == LOOKUPS || bytes > LOOKUP_BYTES) {
                recheckContradicted(duplicates.subList(from, to), outbox);
                from = to;
                bytes = 0;
            }
        }
    }

    /**
     * The log's end is fetched after the revisions were stored, so the repair of any later version finds them. One that
     * was judged without a version below that end is in doubt. So is one that was stored already, since a crash may
     * have come between its storing and this step.
     */
    private void recheckRevisions(Outbox outbox) {
        Offsets ends = cluster.ends(Topic.CONSENTS);
        for (ConsumerRecord<byte[], byte[]> revision : revisions) {
            String subject = Json.parseOwn(revision.value()).path("userID").asText();
            long end = ends.of(new TopicPartition(cluster.name(Topic.CONSENTS), cluster.partitionOf(subject)));
            if (RevisionStamp.read(revision.headers()).orElse(-1) < end) {
                outbox.add(cluster.bySubject(Topic.RECHECKS, subject, revision.value()));
            }
        }
    }

    /** The index keeps the earlier of two first verdicts. Where the later one differs, the earlier may be the stale one. */
    private void recheckContradicted(List<Document> dropped, Outbox outbox) {
        String path = "/_mget?_source=" + String.join(",", VERDICT);
        Optional<JsonNode> reply = dropped.size() == 1
                ? Optional.of(indices.call("POST", path, DocumentLookup.places(dropped)))
                : indices.callWithin(LOOKUP_BYTES, "POST", path, DocumentLookup.places(dropped));
        if (reply.isEmpty()) {
            recheckContradicted(dropped.subList(0, dropped.size() / 2), outbox);
            recheckContradicted(dropped.subList(dropped.size() / 2, dropped.size()), outbox);
            return;
        }
        JsonNode kept = reply.get().path("docs");
        for (int i = 0; i < dropped.size(); i++) {
            JsonNode verdict = kept.get(i).path("_source");
            JsonNode later = Json.parseOwn(dropped.get(i).source());
            if (kept.get(i).path("_version").asLong() == 1
                    && !VERDICT.stream().allMatch(field -> verdict.path(field).equals(later.path(field)))
                    && indices.call("POST", "/_mget", DocumentLookup.places(List.of(dropped.get(i))))
                                    .at("/docs/0/_source")
                            instanceof ObjectNode whole) {
                outbox.add(cluster.bySubject(
                        Topic.RECHECKS, whole.path("userID").asText(), Json.bytes(whole.without(Documents.SEARCH))));
            }
        }
    }
}
