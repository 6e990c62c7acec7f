package licet.runtime.kafka;

import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** The settings of Licet's Kafka clients that do not depend on the installation. */
public final class ClientTuning {
    /**
     * As a socket's buffer size, leaves it to the system. Kafka's own sizes are less than a batch, so Linux drops packets even on
     * loopback, and each loss stalls the connection for 0.2 s.
     */
    public static final int SYSTEMS_BUFFER = -1;

    private ClientTuning() {}

    /**
     * What every client is set to. A broker that is cut off, or has lost its power, closes no connection, and Kafka's
     * clients would wait half a minute on it before they looked for its successor.
     */
    public static Map<String, Object> connection() {
        return Map.of(
                CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG,
                3_000,
                CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG,
                1_000L,
                CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MAX_MS_CONFIG,
                2_500L,
                // An idle client would not learn of the loss. And only this wakes an admin client to see that a request
                // is overdue.
                CommonClientConfigs.METADATA_MAX_AGE_CONFIG,
                2_000L,
                // A client with no other connection asks for metadata where it is dialling already. So it must be due
                // to ask before it may dial a lost broker again, which by default it seldom is.
                CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG,
                50L,
                CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG,
                50L,
                CommonClientConfigs.RECONNECT_BACKOFF_MS_CONFIG,
                125L,
                CommonClientConfigs.RECONNECT_BACKOFF_MAX_MS_CONFIG,
                1_000L);
    }

    /** What every producer is set to: durable, without duplicates, and quick to send. */
    public static Map<String, Object> producer() {
        return Map.of(
                ProducerConfig.ACKS_CONFIG,
                "all",
                ProducerConfig.LINGER_MS_CONFIG,
                1,
                ProducerConfig.BATCH_SIZE_CONFIG,
                256 << 10,
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "lz4",
                ProducerConfig.SEND_BUFFER_CONFIG,
                SYSTEMS_BUFFER,
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                Cluster.MAX_MESSAGE_BYTES);
    }

    /** What every consumer is set to: it misses nothing, and a dead one is noticed within seconds. */
    public static Map<String, Object> consumer() {
        return Map.of(
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                5_000,
                ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                SYSTEMS_BUFFER,
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                6_000,
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                500,
                // The only limit on a request to join a group, which otherwise waits as long as a member may take
                // between polls.
                ConsumerConfig.CONNECTIONS_MAX_IDLE_MS_CONFIG,
                15_000L);
    }
}
