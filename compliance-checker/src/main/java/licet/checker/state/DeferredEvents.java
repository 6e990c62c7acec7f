package licet.checker.state;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import licet.policy.json.Json;
import licet.policy.json.Provenance;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.runtime.failure.NewerFormat;
import licet.runtime.kafka.ProvenanceHeader;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * One partition's events and rechecks that wait for a slow verdict, in a queue for each subject. They lie in the checker's
 * store, whose changelog is written before Streams commits past them, so they outlive the checker. For the partition's thread.
 */
public final class DeferredEvents {
    /** A key goes on with the subject's pseudonym, a rising number, and the time by which an erasure covers the event. */
    private static final String PREFIX = "deferred\n";

    private static final int FORMAT = 1;
    private static final int BATCH_RECORDS = 1_000;
    private static final int BATCH_BYTES = 1 << 20;

    /** A record as the checker read it. */
    public record Waiting(String key, ConsumerRecord<byte[], byte[]> record) {}

    private final KeyValueStore<String, byte[]> store;
    private final Secret secret;

    /** By pseudonym, a key before which that queue has nothing. The queue that was served longest ago comes first. */
    private final Map<String, String> heads = new LinkedHashMap<>();

    private long number;
    private long size;

    public DeferredEvents(KeyValueStore<String, byte[]> store, Secret secret) {
        this.store = store;
        this.secret = secret;
        try (StringSerializer keys = new StringSerializer();
                KeyValueIterator<String, byte[]> records = store.prefixScan(PREFIX, keys)) {
            records.forEachRemaining(record -> {
                heads.putIfAbsent(part(record.key, 1), record.key);
                number = Math.max(number, Long.parseLong(part(record.key, 2)));
                size++;
            });
        }
    }

    /** A record in the form that {@link #add} takes. */
    public static byte[] write(ConsumerRecord<byte[], byte[]> record, long arrivedAt) {
        Provenance provenance = ProvenanceHeader.read(record);
        byte[] head = Json.bytes(Json.object()
                .put("format", FORMAT)
                .put("topic", record.topic())
                .put("partition", record.partition())
                .put("offset", record.offset())
                .put("arrivedAt", arrivedAt)
                .put("sender", provenance.sender())
                .put("receivedAt", provenance.receivedAt()));
        return ArrayUtils.addAll(ArrayUtils.add(head, (byte) '\n'), record.value());
    }

    private static ConsumerRecord<byte[], byte[]> read(byte[] stored) {
        int end = ArrayUtils.indexOf(stored, (byte) '\n');
        JsonNode head = Json.parseOwn(Arrays.copyOf(stored, end));
        NewerFormat.check("a deferred event", head.path("format").asInt(), FORMAT);
        return new ConsumerRecord<>(
                head.path("topic").asText(),
                head.path("partition").asInt(),
                head.path("offset").asLong(),
                head.path("arrivedAt").asLong(),
                TimestampType.CREATE_TIME,
                ConsumerRecord.NULL_SIZE,
                ConsumerRecord.NULL_SIZE,
                null,
                Arrays.copyOfRange(stored, end + 1, stored.length),
                new RecordHeaders()
                        .add(ProvenanceHeader.of(new Provenance(
                                head.path("sender").asText(),
                                head.path("receivedAt").asLong()))),
                Optional.empty());
    }

    /** An erasure of the subject at {@code earliest} or later covers the event. */
    public void add(String subject, long earliest, byte[] written) {
        String pseudonym = secret.pseudonym(subject);
        // A number that had been used before might still have a note of its deletion.
        number = Math.max(number + 1, System.currentTimeMillis() * 1_000);
        String key = PREFIX + pseudonym + String.format(Locale.ROOT, "\n%019d\n", number) + earliest;
        store.put(key, written);
        heads.putIfAbsent(pseudonym, key);
        size++;
    }

    public long size() {
        return size;
    }

    public boolean isEmpty() {
        return heads.isEmpty();
    }

    /** The pseudonyms of those who may have events waiting, in the order in which to serve them. */
    public Iterable<String> queues() {
        return heads.keySet();
    }

    /** The start of a queue, which stays there until it is removed. The queue then goes to the end of the order, or is closed if it is empty. */
    public List<Waiting> peek(String pseudonym) {
        List<Waiting> batch = new ArrayList<>();
        String head = heads.remove(pseudonym);
        try (KeyValueIterator<String, byte[]> records = store.range(head, PREFIX + pseudonym + "\n~")) {
            for (long bytes = 0; records.hasNext() && batch.size() < BATCH_RECORDS && bytes < BATCH_BYTES; ) {
                KeyValue<String, byte[]> record = records.next();
                batch.add(new Waiting(record.key, read(record.value)));
                bytes += record.value.length;
            }
        }
        if (!batch.isEmpty()) {
            heads.put(pseudonym, batch.get(0).key);
        } else if (heads.isEmpty()) {
            // The sweeper deletes without telling.
            size = 0;
        }
        return batch;
    }

    public void remove(Waiting event) {
        Deletions.delete(store, event.key);
        size--;
    }

    /** Whether a key of the store is that of a waiting event which has been erased. */
    static boolean isErased(String key, Erasures erasures) {
        return key.startsWith(PREFIX) && erasures.coversPseudonym(part(key, 1), Long.parseLong(part(key, 3)));
    }

    private static String part(String key, int index) {
        return key.split("\n", -1)[index];
    }
}
