package licet.launcher.options;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** Settings that go to every Kafka client. Any of them may hold a password, so no message repeats a secret's value. */
public final class KafkaClientOptions {
    static final String SETTING = "--kafka-setting";

    private static final Logger LOG = LoggerFactory.getLogger(KafkaClientOptions.class);
    private static final String FILE = "--kafka-settings-file";
    private static final String JAAS = "sasl.jaas.config";

    /** How Kafka Streams addresses one of its clients. */
    private static final Pattern CLIENT_PREFIX =
            Pattern.compile("^((main\\.|restore\\.|global\\.)?consumer|producer|admin)\\.");

    /** Settings that may only say what Licet says, as an existing file of client settings often does. */
    private static final Map<String, String> FIXED = Map.of(
            "acks", "all|-1",
            "enable.idempotence", "true",
            "enable.auto.commit", "false",
            "auto.offset.reset", "earliest",
            "isolation.level", "read_committed",
            "allow.auto.create.topics", "false",
            "group.protocol", "classic",
            "processing.guarantee", "at_least_once");

    private static final Pattern OWN = Pattern.compile(
            "(group|group\\.instance|transactional|application)\\.id"
                    + "|(key|value)\\.(de)?serializer|default\\.(key|value)\\.serde|default\\.timestamp\\.extractor"
                    + "|.*\\.exception\\.handler|partitioner\\.(class|ignore\\.keys)|max\\.task\\.idle\\.ms|max\\.request\\.size|state\\.dir");

    @Option(
            names = SETTING,
            paramLabel = "KEY=VALUE",
            description =
                    "A setting for every Kafka client, such as security.protocol=SASL_SSL. Repeatable; in a variable, one a line.")
    List<String> settings = List.of();

    @Option(
            names = FILE,
            paramLabel = "FILE",
            description = "Such settings as Java properties: the place for passwords. " + SETTING + " overrides it.")
    public @Nullable Path file;

    /** What is wrong with the settings that are not in the file. */
    List<String> errors() {
        List<String> errors = new ArrayList<>();
        if (lines().anyMatch(line -> line.indexOf('=') < 1)) {
            errors.add(SETTING + ": write KEY=VALUE");
        }
        errors.addAll(errors(SETTING, given()));
        return errors;
    }

    /** All of the settings. Refuses a file with any that will not do, naming them all. */
    public Map<String, String> read() {
        Map<String, String> all = new TreeMap<>();
        if (file != null) {
            Properties properties = new Properties();
            try {
                properties.load(new StringReader(SecretFile.text(FILE, file)));
            } catch (IOException | IllegalArgumentException e) {
                throw new Refusal(FILE, file + " is not a file of Java properties; write a backslash as two");
            }
            properties
                    .stringPropertyNames()
                    .forEach(key -> all.put(key, properties.getProperty(key).strip()));
            List<String> errors = errors(file.toString(), all);
            if (!errors.isEmpty()) {
                throw new Refusal(String.join("\n", errors));
            }
        }
        all.putAll(given());
        return all;
    }

    private Stream<String> lines() {
        return settings.stream().flatMap(String::lines).filter(line -> !line.isBlank());
    }

    private Map<String, String> given() {
        Map<String, String> given = new TreeMap<>();
        lines().filter(line -> line.indexOf('=') > 0)
                .map(line -> line.split("=", 2))
                .forEach(pair -> given.put(pair[0].strip(), pair[1].strip()));
        return given;
    }

    private static List<String> errors(String place, Map<String, String> settings) {
        List<String> errors = new ArrayList<>();
        settings.forEach((key, value) -> error(key, value).ifPresent(error -> errors.add(place + ": " + error)));
        return errors;
    }

    private static Optional<String> error(String key, String value) {
        if (!key.matches("[a-zA-Z][\\w.-]*")) {
            // It may be the rest of a password's line.
            return Optional.of(
                    "a line does not start with the name of a setting; in a file, end a line that goes on with a backslash");
        }
        String name = CLIENT_PREFIX.matcher(key).replaceFirst("");
        if (name.equals("bootstrap.servers")) {
            return Optional.of(key + " is set with --kafka");
        }
        if (OWN.matcher(name).matches() || (FIXED.containsKey(name) && !value.matches(FIXED.get(name)))) {
            return Optional.of(key + " cannot be changed: Licet relies on it to lose no record and misjudge none");
        }
        Map<String, ConfigDef.ConfigKey> known = new HashMap<>();
        Stream.of(
                        StreamsConfig.configDef(),
                        AdminClientConfig.configDef(),
                        ConsumerConfig.configDef(),
                        ProducerConfig.configDef())
                .forEach(client -> known.putAll(client.configKeys()));
        ConfigDef.ConfigKey definition = known.get(name);
        if (definition != null) {
            // A config provider fills in such a value later.
            return value.contains("${") ? Optional.empty() : invalid(definition, value);
        }
        String hint = NearMiss.hint(name, known.keySet());
        if (hint.isEmpty() && !name.startsWith("config.providers")) {
            LOG.warn(
                    "Kafka has no setting {}; it is passed on, in case a plug-in has",
                    name.contains(".") ? key : "with one of the names given");
        }
        return hint.isEmpty() ? Optional.empty() : Optional.of("unknown setting " + Refusal.quote(key) + hint);
    }

    private static Optional<String> invalid(ConfigDef.ConfigKey definition, String value) {
        try {
            Object parsed = ConfigDef.parseType(definition.name, value, definition.type);
            if (definition.validator != null) {
                definition.validator.ensureValid(definition.name, parsed);
            }
            if (definition.name.equals(JAAS)) {
                JaasContext.loadClientContext(Map.of(JAAS, new Password(value)));
            }
            return Optional.empty();
        } catch (ConfigException e) {
            // Kafka prints a secret as [hidden] here.
            return Optional.of(String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException | KafkaException e) {
            // But not here.
            return Optional.of(JAAS + " must read: LOGIN_MODULE required username=\"...\" password=\"...\";");
        }
    }
}
