package licet.runtime.monitoring;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Kafka at one moment, as far as it told. The partitions are the installation's own.
 *
 * @param brokers 0 if none answered
 */
record KafkaState(
        int brokers, int underReplicatedPartitions, int offlinePartitions, List<Disk> disks, List<Stage> stages) {
    static final KafkaState UNREACHABLE = new KafkaState(0, 0, 0, List.of(), List.of());

    /**
     * How far a consumer group is behind on a topic. Groups and topics go by their default names.
     *
     * @param lag the records that it has not committed; null if Kafka did not tell
     * @param ageSeconds that of the oldest of them; 0 if it came after the survey before
     * @param retentionSeconds null if the topic keeps records for ever
     */
    record Stage(
            String group,
            String topic,
            @Nullable Long lag,
            long ageSeconds,
            @Nullable Long retentionSeconds) {}
}
