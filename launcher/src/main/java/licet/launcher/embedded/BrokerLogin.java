package licet.launcher.embedded;

import java.util.Map;
import licet.runtime.kafka.KafkaSettings;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.jspecify.annotations.Nullable;

/**
 * How Licet's own clients reach a broker.
 *
 * @param password the embedded broker's; null where the user's Kafka settings say how to get in
 */
public record BrokerLogin(String address, @Nullable String password) {
    /** The settings with this address and these credentials. */
    public KafkaSettings applyTo(KafkaSettings settings) {
        return settings.at(address, clientSettings());
    }

    /** What a Kafka client needs beside the address. */
    public Map<String, String> clientSettings() {
        return password == null
                ? Map.of()
                : Map.of(
                        "security.protocol", "SASL_PLAINTEXT",
                        "sasl.mechanism", "PLAIN",
                        "sasl.jaas.config", loginModule(password) + ";");
    }

    static String loginModule(String password) {
        return "%s required username=\"%s\" password=\"%s\""
                .formatted(PlainLoginModule.class.getName(), Passwords.USER, password);
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return "Kafka at " + address;
    }
}
