package licet.transparency;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import licet.policy.model.Refusal;
import licet.runtime.Node;
import licet.runtime.Unavailable;
import licet.runtime.Worker;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Rejection;
import licet.runtime.kafka.Subscriber;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores results, consent versions, refused records and the audit trail. A batch is committed only once each of its records is stored,
 * or is reported on {@code rejected} as one that never can be.
 */
final class Indexer implements Subscriber.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(Indexer.class);
    private static final int MAX_BULK_BYTES = 8 << 20;

    /** Elasticsearch's word for a document that is wrong in itself. Any other failure may pass. */
    static final Set<String> HOPELESS =
            Set.of("document_parsing_exception", "mapper_parsing_exception", "strict_dynamic_mapping_exception");

    private record Item(ConsumerRecord<byte[], byte[]> record, Document document) {}

    private final Cluster cluster;
    private final Indices indices;
    private final Documents documents;
    private final Counter indexed;

    Indexer(Node node, Indices indices) {
        cluster = node.cluster();
        this.indices = indices;
        documents = new Documents(node, indices);
        indexed = node.metrics().counter("licet.indexed");
    }

    @Override
    public void handle(ConsumerRecords<byte[], byte[]> batch, Worker worker) {
        Outbox outbox = cluster.outbox();
        List<Item> items = new ArrayList<>();
        long bytes = 0;
        for (ConsumerRecord<byte[], byte[]> record : batch) {
            try {
                Document document = documents.of(record);
                if (document != null) {
                    items.add(new Item(record, document));
                    bytes += record.serializedValueSize();
                }
            } catch (Refusal e) {
                reject(record, e.reason(), outbox);
            }
            if (bytes > MAX_BULK_BYTES) {
                store(items, outbox, worker);
                items = new ArrayList<>();
                bytes = 0;
            }
        }
        store(items, outbox, worker);
        outbox.awaitStored();
    }

    private void store(List<Item> items, Outbox outbox, Worker worker) {
        List<Item> left = attempt(items, outbox);
        for (long pause = 100; !left.isEmpty(); pause = Math.min(2 * pause, 5_000)) {
            if (!worker.pause(Duration.ofMillis(pause))) {
                throw new Unavailable("Licet is stopping");
            }
            left = attempt(left, outbox);
        }
    }

    /** Returns the items to try again. */
    private List<Item> attempt(List<Item> items, Outbox outbox) {
        List<JsonNode> outcomes;
        try {
            outcomes = items.isEmpty()
                    ? List.of()
                    : indices.store(items.stream().map(Item::document).toList());
        } catch (Unavailable e) {
            LOG.warn("{} documents wait to be indexed: {}", items.size(), e.getMessage());
            return items;
        } catch (Refusal e) {
            return divide(items, e, outbox);
        }
        List<Item> again = new ArrayList<>();
        Set<String> causes = new TreeSet<>();
        for (int i = 0; i < items.size(); i++) {
            int status = outcomes.get(i).path("status").asInt();
            JsonNode error = outcomes.get(i).path("error");
            if (status / 100 == 2) {
                indexed.increment();
            } else if (HOPELESS.contains(error.path("type").asText())) {
                reject(
                        items.get(i).record,
                        "Elasticsearch cannot store it: " + error.path("reason").asText(),
                        outbox);
            } else if (status != 409) {
                // 409 means that this revision, or a later one, is there already.
                again.add(items.get(i));
                causes.add(error.path("type").asText());
            }
        }
        if (!again.isEmpty()) {
            LOG.warn("{} documents wait to be indexed: Elasticsearch answers {}", again.size(), causes);
        }
        return again;
    }

    /** Halves a request that was refused as a whole, until the item at fault stands alone. */
    private List<Item> divide(List<Item> items, Refusal refusal, Outbox outbox) {
        List<Item> again = new ArrayList<>();
        if (items.size() == 1) {
            reject(items.get(0).record, "Elasticsearch cannot store it: " + refusal.reason(), outbox);
        } else {
            again.addAll(attempt(items.subList(0, items.size() / 2), outbox));
            again.addAll(attempt(items.subList(items.size() / 2, items.size()), outbox));
        }
        return again;
    }

    private void reject(ConsumerRecord<byte[], byte[]> record, String reason, Outbox outbox) {
        if (record.topic().equals(cluster.name(Topic.REJECTED))) {
            LOG.error(
                    "Offset {} of {} cannot be indexed, and can be read from the topic only",
                    record.offset(),
                    record.topic());
        } else {
            outbox.add(Rejection.record(cluster, record, reason));
        }
    }
}
