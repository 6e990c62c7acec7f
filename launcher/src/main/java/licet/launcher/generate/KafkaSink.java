package licet.launcher.generate;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import licet.policy.model.Refusal;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Sends generated records to a topic, keyed by subject. */
final class KafkaSink implements GeneratorOutput.Sink {
    private final Producer<String, String> producer;
    private final String topic;
    private final String place;
    private volatile @Nullable Exception failure;

    KafkaSink(Map<String, Object> settings, String topic) {
        this.topic = topic;
        place = "the topic " + topic + " at " + settings.get("bootstrap.servers");
        try {
            producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        } catch (KafkaException e) {
            throw new Refusal(
                    "cannot use " + place,
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        }
    }

    @Override
    public void write(String subject, String record) {
        var unused = producer.send(new ProducerRecord<>(topic, subject, record), (stored, e) -> {
            if (e != null) {
                failure = e;
            }
        });
    }

    @Override
    public void flush() {
        // The producer sends within a millisecond by itself.
    }

    @Override
    public boolean isOpen() {
        return failure == null;
    }

    @Override
    public void close() throws IOException {
        producer.close();
        Exception e = failure;
        if (e != null) {
            throw new IOException("cannot write to " + place + ": " + e.getMessage(), e);
        }
    }
}
