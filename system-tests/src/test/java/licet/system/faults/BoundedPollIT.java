package licet.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import licet.runtime.kafka.BoundedConsumer;
import licet.system.harness.Api;
import licet.system.harness.Servers;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class BoundedPollIT {
    private static final int RECORD_BYTES = 900_000;

    @Test
    void poll_ofRecordsThatCompressWell_endsAtItsLimit_andSkipsNone() throws Exception {
        String kafka = Servers.shared().kafka;
        TopicPartition partition = new TopicPartition("well-compressed", 0);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka));
                var producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", kafka, "compression.type", "lz4"),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            admin.createTopics(List.of(new NewTopic(partition.topic(), 1, (short) 1)))
                    .all()
                    .get();
            for (int i = 0; i < 60; i++) {
                producer.send(new ProducerRecord<>(partition.topic(), new byte[1], new byte[RECORD_BYTES]))
                        .get();
            }
        }

        List<Long> offsets = new ArrayList<>();
        List<Integer> counts = new ArrayList<>();
        try (var consumer = new BoundedConsumer(Map.of("bootstrap.servers", kafka))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            Api.eventually(() -> {
                var batch = consumer.poll(Duration.ofSeconds(1));
                batch.forEach(record -> offsets.add(record.offset()));
                counts.add(batch.count());
                assertThat(consumer.position(partition)).isEqualTo(60);
            });
        }

        assertThat(offsets).isEqualTo(LongStream.range(0, 60).boxed().toList());
        assertThat(counts).allMatch(count -> count <= BoundedConsumer.POLL_BYTES / RECORD_BYTES + 1);
    }
}
