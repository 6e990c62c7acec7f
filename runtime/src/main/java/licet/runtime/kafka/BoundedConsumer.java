package licet.runtime.kafka;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * A consumer whose polls are bounded in bytes.
 *
 * <p>Kafka bounds a poll by its number of records, and a fetch by its compressed size. Large records that compress well
 * would fill the heap within both limits. But a poll also ends at a record that cannot be deserialized: it returns the
 * records before that one, and the next poll starts with it. So the deserializer here fails once a poll has had enough.
 */
public final class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
    /** A poll takes no further record once its keys and values have so many bytes. */
    public static final int POLL_BYTES = 16 << 20;

    private static final class Meter {
        private long bytes;

        /** The key of the record at hand counts only from the next record on, so the first record of a poll always passes. */
        private long key;
    }

    private final Meter meter;

    public BoundedConsumer(Map<String, Object> config) {
        this(config, new Meter());
    }

    private BoundedConsumer(Map<String, Object> config, Meter meter) {
        super(config, counting(meter), limiting(meter));
        this.meter = meter;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        meter.bytes = 0;
        meter.key = 0;
        return super.poll(timeout);
    }

    private static Deserializer<byte[]> counting(Meter meter) {
        return (topic, data) -> {
            meter.bytes += meter.key;
            meter.key = length(data);
            return data;
        };
    }

    private static Deserializer<byte[]> limiting(Meter meter) {
        return (topic, data) -> {
            if (meter.bytes >= POLL_BYTES) {
                throw new SerializationException("this poll is full");
            }
            meter.bytes += length(data);
            return data;
        };
    }

    private static int length(byte @Nullable [] data) {
        return data == null ? 0 : data.length;
    }
}
