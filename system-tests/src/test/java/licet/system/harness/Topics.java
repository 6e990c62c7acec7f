package licet.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Offsets;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Plain Kafka clients, as someone else's producers and consumers would be. Topics go by their default names. */
public final class Topics implements AutoCloseable {
    private final String servers;
    private final String prefix;
    private final KafkaProducer<byte[], byte[]> producer;

    public Topics(String servers, String prefix) {
        this.servers = servers;
        this.prefix = prefix;
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers, "max.request.size", 8 << 20),
                new ByteArraySerializer(),
                new ByteArraySerializer());
    }

    /** Returns once Kafka has the record. */
    public void send(String topic, String key, String value) {
        send(topic, null, key, value == null ? null : value.getBytes(UTF_8));
    }

    public void send(String topic, Integer partition, String key, byte[] value) {
        await(producer.send(
                new ProducerRecord<>(prefix + topic, partition, key == null ? null : key.getBytes(UTF_8), value)));
    }

    /** Sends a record that has its topic's full name, and headers. */
    public void send(ProducerRecord<?, byte[]> record) {
        await(producer.send(
                new ProducerRecord<>(record.topic(), null, (byte[]) null, record.value(), record.headers())));
    }

    /** Sends JSON records, each keyed by one of its fields. */
    public void sendAll(String topic, String keyField, List<String> records) {
        records.stream()
                .map(record -> producer.send(new ProducerRecord<>(
                        prefix + topic,
                        Json.parse(record).path(keyField).asText().getBytes(UTF_8),
                        record.getBytes(UTF_8))))
                .toList()
                .forEach(Topics::await);
    }

    /** Writes events to {@code policy-log} as log-ingest would have, whatever their times. The first release took any. */
    public void sendAsIngested(List<ObjectNode> events) {
        sendAll(
                "policy-log",
                "userID",
                events.stream()
                        .map(event -> new String(EventJson.write(EventJson.within(event)), UTF_8))
                        .toList());
    }

    /** All that a topic holds now. */
    public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        try (var consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", servers, "isolation.level", "read_committed"),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            consumer.assign(consumer.partitionsFor(prefix + topic).stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
            consumer.seekToBeginning(consumer.assignment());
            Offsets ends = new Offsets(consumer.endOffsets(consumer.assignment()));
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            while (!Offsets.positions(consumer).reach(ends)) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    /** The values of a topic of JSON records. */
    public List<JsonNode> values(String topic) {
        return read(topic).stream()
                .filter(record -> record.value() != null)
                .map(record -> Json.parseOwn(record.value()))
                .toList();
    }

    /** The number of a topic's records that a consumer group has not committed. */
    public long lag(String group, String topic) {
        try (var consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", servers, "group.id", prefix + group, "enable.auto.commit", false),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            Set<TopicPartition> partitions = consumer.partitionsFor(prefix + topic).stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .collect(Collectors.toSet());
            long committed = consumer.committed(partitions).values().stream()
                    .filter(Objects::nonNull)
                    .mapToLong(OffsetAndMetadata::offset)
                    .sum();
            return consumer.endOffsets(partitions).values().stream()
                            .mapToLong(Long::longValue)
                            .sum()
                    - committed;
        }
    }

    private static void await(Future<RecordMetadata> sent) {
        Unavailable.await(sent, Duration.ofMinutes(1), "Kafka did not store the record");
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(1));
    }
}
