package licet.runtime.kafka;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** For some partitions, the offset of the next record. One that is not named stands at 0. */
public record Offsets(Map<TopicPartition, Long> next) {
    public static final Offsets NONE = new Offsets(Map.of());

    /** Where a consumer stands, which is past any transaction markers that it has met. */
    public static Offsets positions(KafkaConsumer<?, ?> consumer) {
        Map<TopicPartition, Long> positions = new HashMap<>();
        consumer.assignment().forEach(partition -> positions.put(partition, consumer.position(partition)));
        return new Offsets(positions);
    }

    /** Just past the given records. */
    public static Offsets after(Iterable<ConsumerRecord<byte[], byte[]>> records) {
        Map<TopicPartition, Long> next = new HashMap<>();
        records.forEach(record ->
                next.merge(new TopicPartition(record.topic(), record.partition()), record.offset() + 1, Math::max));
        return new Offsets(next);
    }

    public long of(TopicPartition partition) {
        return next.getOrDefault(partition, 0L);
    }

    public Offsets only(String topic) {
        Map<TopicPartition, Long> kept = new HashMap<>(next);
        kept.keySet().removeIf(partition -> !partition.topic().equals(topic));
        return new Offsets(kept);
    }

    /** The number of offsets by which these fall short of a target. */
    public long behind(Offsets target) {
        long behind = 0;
        for (Map.Entry<TopicPartition, Long> end : target.next.entrySet()) {
            behind += Math.max(0, end.getValue() - of(end.getKey()));
        }
        return behind;
    }

    public boolean reach(Offsets target) {
        return behind(target) == 0;
    }
}
