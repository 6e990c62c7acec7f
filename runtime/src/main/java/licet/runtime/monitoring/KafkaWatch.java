package licet.runtime.monitoring;

import java.time.Duration;
import java.util.Map;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.ClientTuning;
import licet.runtime.kafka.KafkaSettings;
import licet.runtime.service.Service;
import licet.runtime.worker.Worker;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows whether Kafka answers. A question that one broker leaves open is put to another well before it fails, so the
 * loss of one broker does not show here.
 */
public final class KafkaWatch implements Service {
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(KafkaWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final int BROKER_MILLIS = 2_500;

    final Admin admin;
    private final Worker worker = new Worker("licet-kafka-watch", this::watch);
    private volatile boolean answers = true;

    public KafkaWatch(KafkaSettings settings) {
        Map<String, Object> config = settings.clientSettings(ClientTuning.connection());
        config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, BROKER_MILLIS);
        config.put(AdminClientConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG, BROKER_MILLIS);
        config.put(AdminClientConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MAX_MS_CONFIG, BROKER_MILLIS);
        config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
        admin = Admin.create(config);
    }

    private void watch(Worker self) {
        while (self.pause(INTERVAL)) {
            try {
                Unavailable.await(admin.describeCluster().nodes(), PATIENCE, "no answer");
                if (!answers) {
                    LOG.info("Kafka answers again");
                }
                answers = true;
            } catch (Unavailable e) {
                if (answers && self.isRunning()) {
                    LOG.warn(
                            "Kafka cannot be reached, so this instance is not ready: {}", String.valueOf(e.getCause()));
                }
                answers = false;
            }
        }
    }

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public void start() {
        worker.start();
    }

    @Override
    public boolean isReady() {
        return answers;
    }

    @Override
    public boolean isAlive() {
        return worker.isAlive();
    }

    @Override
    public void close() {
        worker.abandon();
        admin.close(Duration.ZERO);
    }
}
