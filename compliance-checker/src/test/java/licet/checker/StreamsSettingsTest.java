package licet.checker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import licet.runtime.kafka.KafkaSettings;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.Test;

class StreamsSettingsTest {
    private static StreamsConfig config(Map<String, String> user) {
        Map<String, Object> settings = StreamsSettings.of(
                new KafkaSettings("localhost:9092", "", Map.of(), null, null, Duration.ofDays(28), user));
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, "checker");
        return new StreamsConfig(settings);
    }

    private static void assertBuffers(StreamsConfig config, String send, String receive) {
        assertThat(config.getProducerConfigs("id").get("send.buffer.bytes")).hasToString(send);
        assertThat(config.getMainConsumerConfigs("group", "id", 1).get("receive.buffer.bytes"))
                .hasToString(receive);
        assertThat(config.getRestoreConsumerConfigs("id").get("receive.buffer.bytes"))
                .hasToString(receive);
    }

    @Test
    void socketBuffers_ofEveryClient_areLeftToTheSystem() {
        assertBuffers(config(Map.of()), "-1", "-1");
    }

    @Test
    void socketBuffers_thatTheUserSizes_reachEveryClient() {
        assertBuffers(
                config(Map.of("send.buffer.bytes", "1000000", "receive.buffer.bytes", "2000000")),
                "1000000",
                "2000000");
    }
}
