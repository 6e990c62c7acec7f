package licet.runtime.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.eclipse.collections.api.set.primitive.MutableLongSet;
import org.eclipse.collections.impl.set.mutable.primitive.LongHashSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The facts that all processes of an installation share, as a map in memory that follows a compacted topic. It gives them no
 * meaning, except that it hands erasures on. One thread follows the topic; any may read and write.
 */
final class Registry implements SharedFacts, AutoCloseable {
    static final int FORMAT = 1;

    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);

    private final Cluster cluster;
    private final Erasures erasures;
    /** In the order of the keys, so that the facts of one kind are found without a pass over all others. */
    private final NavigableMap<String, JsonNode> facts = new ConcurrentSkipListMap<>();

    /** A hash of the key of each {@linkplain Fact#isRoutine routine} fact, which {@link #facts} lacks. */
    private final MutableLongSet routine = new LongHashSet().asSynchronized();

    private final KafkaConsumer<byte[], byte[]> consumer;

    /** Reads all that the topic holds. */
    Registry(Cluster cluster, Erasures erasures) {
        this.cluster = cluster;
        this.erasures = erasures;
        consumer = cluster.follower(Topic.REGISTRY);
        catchUp();
    }

    /** An empty fact, which carries the format. */
    static ObjectNode fact() {
        return Json.object().put("format", FORMAT);
    }

    @Override
    public @Nullable JsonNode get(Fact.Key key) {
        return facts.get(key.text());
    }

    @Override
    public Map<String, JsonNode> all(Fact kind) {
        Map<String, JsonNode> found = new HashMap<>();
        for (Map.Entry<String, JsonNode> next : facts.tailMap(kind.prefix()).entrySet()) {
            if (!kind.has(next.getKey())) {
                break;
            }
            found.put(next.getKey().substring(kind.prefix().length()), next.getValue());
        }
        return found;
    }

    @Override
    public boolean has(Fact.Key key) {
        return facts.containsKey(key.text()) || routine.contains(hash(key.text()));
    }

    @Override
    public Map<String, JsonNode> read(Fact kind, Predicate<String> named) {
        Map<String, JsonNode> found = new HashMap<>();
        cluster.read(Topic.REGISTRY, Offsets.NONE, cluster.ends(Topic.REGISTRY), record -> {
            String key = new String(record.key(), UTF_8);
            String name = kind.has(key) ? key.substring(kind.prefix().length()) : null;
            if (name != null && named.test(name)) {
                found.compute(name, (same, earlier) -> record.value() == null ? null : Json.parseOwn(record.value()));
            }
        });
        return found;
    }

    /** Stores a fact, or removes it. Every process knows that a moment later. */
    void write(Fact.Key key, @Nullable JsonNode fact) {
        Outbox outbox = cluster.outbox();
        outbox.add(record(key, fact));
        outbox.awaitStored();
    }

    @Override
    public void put(Fact.Key key, @Nullable ObjectNode fact) {
        if (fact == null) {
            write(key, null);
            forget(key.text());
        } else {
            putAll(Map.of(key, fact));
        }
    }

    @Override
    public void putAll(Map<Fact.Key, ObjectNode> added) {
        Map<Fact.Key, JsonNode> whole = new HashMap<>();
        added.forEach((key, fact) -> whole.put(key, fact().setAll(fact)));
        Outbox outbox = cluster.outbox();
        whole.forEach((key, fact) -> outbox.add(record(key, fact)));
        outbox.awaitStored();
        whole.forEach((key, fact) -> keep(key.text(), fact));
    }

    private ProducerRecord<byte[], byte[]> record(Fact.Key key, @Nullable JsonNode fact) {
        return new ProducerRecord<>(
                cluster.name(Topic.REGISTRY), key.text().getBytes(UTF_8), fact == null ? null : Json.bytes(fact));
    }

    void catchUp() {
        cluster.readToEnd(consumer, this::remember);
    }

    /** Takes in what is new, waiting briefly for it. */
    void poll() {
        consumer.poll(Duration.ofMillis(200)).forEach(this::remember);
    }

    private void remember(ConsumerRecord<byte[], byte[]> record) {
        String key = new String(record.key(), UTF_8);
        if (record.value() == null) {
            forget(key);
        } else if (Fact.ERASURE.has(key) && Change.read(record.value()) instanceof Change.Erasure erasure) {
            erasures.add(erasure);
        } else if (!Fact.VOCABULARY_CHUNK.has(key)) {
            try {
                keep(key, Json.parseOwn(record.value()));
            } catch (Refusal e) {
                LOG.warn("Offset {} of {} is not Licet's", record.offset(), record.topic());
            }
        }
    }

    private void keep(String key, JsonNode fact) {
        if (Fact.isRoutine(key, fact)) {
            routine.add(hash(key));
            facts.remove(key);
        } else {
            facts.put(key, fact);
        }
    }

    private void forget(String key) {
        facts.remove(key);
        routine.remove(hash(key));
    }

    private static long hash(String key) {
        return Hashing.farmHashFingerprint64().hashUnencodedChars(key).asLong();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
