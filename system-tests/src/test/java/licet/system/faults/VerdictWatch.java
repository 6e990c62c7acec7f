package licet.system.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import licet.policy.json.Json;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Topic;
import licet.runtime.worker.Worker;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Notes when each event's first verdict was stored on the compliance topic, and when the indexer had passed it. */
final class VerdictWatch implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    private record Place(TopicPartition partition, long offset) {}

    private final Map<String, Long> judged = new ConcurrentHashMap<>();
    private final Map<String, JsonNode> firstVerdicts = new ConcurrentHashMap<>();
    private final Map<String, Place> unindexed = new ConcurrentHashMap<>();
    private final Map<String, Long> indexed = new ConcurrentHashMap<>();
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<Worker> workers;

    VerdictWatch(Cluster cluster) {
        consumer = cluster.follower(Topic.RESULTS);
        workers = List.of(
                new Worker("verdicts", self -> consumer.poll(POLL).forEach(this::note)), new Worker("indexed", self -> {
                    note(cluster.committed(Group.INDEXER));
                    self.pause(POLL);
                }));
        workers.forEach(Worker::start);
    }

    long judgedAt(String eventId) {
        return judged.get(eventId);
    }

    /** Every first verdict so far. An event has several if it was sent twice, or if two checkers judged it. */
    Collection<JsonNode> firstVerdicts() {
        return firstVerdicts.values();
    }

    boolean isIndexed(String eventId) {
        return indexed.containsKey(eventId);
    }

    long indexedAt(String eventId) {
        return indexed.get(eventId);
    }

    private void note(ConsumerRecord<byte[], byte[]> result) {
        JsonNode verdict = Json.parseOwn(result.value());
        String eventId = verdict.get("eventID").asText();
        if (verdict.get("revision").asInt() == 1) {
            firstVerdicts.put(result.partition() + "/" + result.offset(), verdict);
        }
        if (judged.putIfAbsent(eventId, result.timestamp()) == null) {
            unindexed.put(eventId, new Place(new TopicPartition(result.topic(), result.partition()), result.offset()));
        }
    }

    private void note(Offsets committed) {
        unindexed.forEach((eventId, place) -> {
            if (committed.of(place.partition) > place.offset) {
                indexed.put(eventId, System.currentTimeMillis());
                unindexed.remove(eventId);
            }
        });
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
        consumer.close();
    }
}
