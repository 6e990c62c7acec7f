package licet.runtime.kafka;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where Kafka is, and what this installation's topics are called.
 *
 * @param prefix put before every default name, so that installations can share servers
 * @param partitions for topics that do not exist yet; null to follow those that do
 * @param replication for topics that do not exist yet; null for as many copies as there are brokers, up to three
 */
public record KafkaSettings(
        String servers,
        String prefix,
        Map<Topic, String> renamed,
        @Nullable Integer partitions,
        @Nullable Integer replication) {

    public String name(Topic topic) {
        return renamed.getOrDefault(topic, prefix + topic.defaultName());
    }

    public String name(Group group) {
        return prefix + "licet-" + group.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
