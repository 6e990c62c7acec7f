package licet.checker;

import java.util.HashMap;
import java.util.Map;
import licet.runtime.kafka.ClientTuning;
import licet.runtime.kafka.KafkaSettings;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** How the checker's Kafka Streams is tuned. The benchmark's pass-through gets the same. */
public final class StreamsSettings {
    /** Streams stops reading a partition when so many of its bundles wait. */
    private static final int BUFFERED_BUNDLES = 4;

    private StreamsSettings() {}

    public static Map<String, Object> of(KafkaSettings kafka) {
        Map<String, Object> own = new HashMap<>(ClientTuning.connection());
        // The repair of late consents waits for these commits.
        own.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 500);
        own.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, BUFFERED_BUNDLES);
        // For the consumer that restores the stores.
        own.put(StreamsConfig.RECEIVE_BUFFER_CONFIG, ClientTuning.SYSTEMS_BUFFER);
        // A partition that is taken over waits for several of these polls, even if it has nothing to restore.
        own.put(StreamsConfig.POLL_MS_CONFIG, 25);
        own.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 100);
        // A setting with a client's prefix would beat the user's, which has none.
        Map<String, String> user = kafka.client();
        ClientTuning.producer()
                .forEach((key, value) ->
                        own.put(StreamsConfig.producerPrefix(key), user.getOrDefault(key, value.toString())));
        ClientTuning.consumer()
                .forEach((key, value) ->
                        own.put(StreamsConfig.mainConsumerPrefix(key), user.getOrDefault(key, value.toString())));
        Map<String, Object> all = new HashMap<>(kafka.clientSettings(own));
        String interceptors = StreamsConfig.mainConsumerPrefix(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);
        String users =
                user.getOrDefault(interceptors, user.getOrDefault(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG, ""));
        all.put(interceptors, (users.isBlank() ? "" : users + ",") + BundlingInterceptor.class.getName());
        return all;
    }
}
