package licet.migrations;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import licet.policy.json.Json;
import licet.policy.json.Provenance;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.ClientTuning;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.EventHeaders;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Outbox;
import licet.runtime.kafka.Topic;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The changelog topic of the checkers of formats 1 and 2. It holds a copy of every consent, and the events that waited for a slow
 * verdict. Those checkers read other topics than today's, so the two kinds cannot share their consumer group.
 */
public final class FormerChangelog {
    private static final Logger LOG = LoggerFactory.getLogger(FormerChangelog.class);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Cluster cluster;
    private final String group;
    private final String topic;
    private boolean announced;

    public FormerChangelog(Cluster cluster) {
        this.cluster = cluster;
        group = cluster.settings().name(Group.COMPLIANCE_CHECKER);
        topic = group + "-versions-v1-changelog";
    }

    /**
     * Once none of those checkers is running, moves the waiting events to {@code licet-deferred} and deletes the topic. Two processes
     * may do so at once, since an event that is judged twice counts once.
     *
     * @return whether the topic is gone
     * @throws Unavailable if Kafka does not answer, or refuses
     */
    public boolean remove() {
        try (Admin admin = Admin.create(cluster.settings().clientSettings(ClientTuning.connection()))) {
            if (!await(admin.listTopics().names()).contains(topic)) {
                return true;
            } else if (hasMembers(admin)) {
                if (!announced) {
                    LOG.info("This checker takes over once every checker of the earlier release has stopped");
                }
                announced = true;
                return false;
            }
            moveWaitingEvents();
            await(admin.deleteTopics(List.of(topic)).all());
            LOG.info("Deleted {}, which this release does not need", topic);
            return true;
        }
    }

    private boolean hasMembers(Admin admin) {
        try {
            return await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
                    .anyMatch(found -> !found.members().isEmpty());
        } catch (Unavailable e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return false;
            }
            throw e;
        }
    }

    private void moveWaitingEvents() {
        // A key has the subject's pseudonym and a rising number, so this keeps each subject's order.
        Map<String, ConsumerRecord<byte[], byte[]>> waiting = new TreeMap<>();
        try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer(Map.of())) {
            consumer.assign(IntStream.range(0, cluster.partitions())
                    .mapToObj(partition -> new TopicPartition(topic, partition))
                    .toList());
            cluster.readToEnd(consumer, record -> {
                String key = new String(record.key(), UTF_8);
                if (key.startsWith("deferred\n")) {
                    waiting.compute(key, (same, earlier) -> record.value() == null ? null : record);
                }
            });
        }
        Outbox outbox = cluster.orderedOutbox();
        waiting.values().forEach(record -> outbox.add(deferred(record)));
        outbox.awaitStored();
    }

    /** A stored value is a line of JSON about the record, and then the record's own value. */
    private ProducerRecord<byte[], byte[]> deferred(ConsumerRecord<byte[], byte[]> stored) {
        byte[] value = stored.value();
        int end = ArrayUtils.indexOf(value, (byte) '\n');
        JsonNode head = Json.parseOwn(Arrays.copyOf(value, end));
        return new ProducerRecord<>(
                cluster.name(Topic.DEFERRED),
                stored.partition(),
                (byte[]) null,
                Arrays.copyOfRange(value, end + 1, value.length),
                EventHeaders.deferring(
                        new Provenance(
                                head.path("sender").asText(),
                                head.path("receivedAt").asLong()),
                        head.path("topic").asText().equals(cluster.name(Topic.RECHECKS))));
    }

    private <T> T await(Future<T> answer) {
        return Unavailable.await(answer, PATIENCE, "Kafka did not let the checker remove the topic " + topic);
    }
}
