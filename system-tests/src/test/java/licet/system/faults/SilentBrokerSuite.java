package licet.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Topic;
import licet.system.harness.Brokers;
import licet.system.harness.LicetProcess;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three brokers, of which one keeps its connections open and answers nothing. */
class SilentBrokerSuite {
    /** At worst one request waits out its 3 s. */
    private static final Duration TURNING_AWAY = Duration.ofSeconds(5);

    @Test
    void consumer_whoseOnlyBrokerFallsSilent_asksAnotherForTheNewLeader(@TempDir Path folder) throws Exception {
        Hosts hosts = Hosts.onLoopback(folder);
        try (Testbed testbed =
                new Testbed(hosts, folder, LicetProcess.ROOT.resolve("system-tests/target/silent-broker"))) {
            testbed.createTopics();
            Cluster cluster = testbed.cluster();
            TopicPartition partition = cluster.partitions(Topic.CONSENTS).get(0);
            int leader = testbed.brokers.leader(partition);
            try (Cluster other = Testbed.connect(Testbed.text(hosts.address(leader, Brokers.PORT)));
                    KafkaConsumer<byte[], byte[]> consumer = other.consumer(Map.of())) {
                consumer.assign(List.of(partition));
                readPast(consumer, partition, append(cluster, partition));

                testbed.one(Testbed.KAFKA, leader).signal("STOP");
                Testbed.eventually(
                        () -> assertThat(testbed.brokers.leader(partition)).isNotEqualTo(leader));
                long offset = append(cluster, partition);

                long start = System.nanoTime();
                readPast(consumer, partition, offset);
                assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(TURNING_AWAY);
            }
        }
    }

    private static long append(Cluster cluster, TopicPartition partition) {
        return cluster.append(new ProducerRecord<>(partition.topic(), partition.partition(), new byte[1], new byte[1]));
    }

    private static void readPast(KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition, long offset) {
        while (consumer.position(partition) <= offset) {
            consumer.poll(Duration.ofMillis(20));
        }
    }
}
