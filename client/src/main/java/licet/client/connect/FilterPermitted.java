package licet.client.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import licet.client.DataUse;
import licet.client.LicetClient;
import licet.client.LicetException;
import licet.client.Verdict;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the records of people who permit a use, and logs those uses. It drops the others, or diverts them to another topic.
 *
 * <p>Without a verdict it waits. To throw would not do: under {@code errors.tolerance=all}, Connect skips a record for any exception,
 * even a retriable one.
 */
public final class FilterPermitted<R extends ConnectRecord<R>> implements Transformation<R>, Versioned {
    static final String SUBJECT = "subject";

    private static final List<String> ATTRIBUTES = List.of("data", "processing", "purpose", "recipient", "storage");

    private record Running(
            LicetClient client,
            DataUse use,
            SubjectPath subject,
            @Nullable String divertTo,
            boolean logs) {}

    /** Stops the task. It is no exception, since Connect may skip the record for one. */
    private static final class WrongSetting extends Error {
        WrongSetting(String message) {
            super(message);
        }
    }

    private @Nullable Running running;
    private boolean settingsChecked;
    private final Map<String, String> divertedTopics = new HashMap<>();

    @Override
    public ConfigDef config() {
        ConfigDef settings = new ConfigDef()
                .define(
                        "url",
                        ConfigDef.Type.STRING,
                        Importance.HIGH,
                        "Licet's address, such as https://licet.example.org.")
                .define("process", ConfigDef.Type.STRING, Importance.HIGH, "The application whose use this is.")
                .define(
                        SUBJECT,
                        ConfigDef.Type.STRING,
                        "key",
                        Importance.HIGH,
                        "Where a record has the person's ID, such as key, value.customer.id or header.user.")
                .define("token", ConfigDef.Type.PASSWORD, null, Importance.HIGH, "The application's token.")
                .define(
                        "ca.certificates",
                        ConfigDef.Type.STRING,
                        null,
                        Importance.MEDIUM,
                        "The certificates to trust, as PEM text. The default is the JDK's.")
                .define(
                        "divert.topic",
                        ConfigDef.Type.STRING,
                        null,
                        Importance.MEDIUM,
                        "Where the records go that are not permitted; ${topic} stands for their own. Without it they are dropped.")
                .define(
                        "log.uses",
                        ConfigDef.Type.BOOLEAN,
                        true,
                        Importance.MEDIUM,
                        "Whether to log an event for each record that passes.")
                .define(
                        "cache.size",
                        ConfigDef.Type.INT,
                        100_000,
                        ConfigDef.Range.atLeast(0),
                        Importance.LOW,
                        "How many people's verdicts each task keeps.");
        ATTRIBUTES.forEach(attribute -> settings.define(
                attribute,
                ConfigDef.Type.LIST,
                List.of(),
                Importance.LOW,
                "The use's " + attribute + ". The default is what the application's policy declares."));
        return settings;
    }

    @Override
    public void configure(Map<String, ?> properties) {
        AbstractConfig settings = new AbstractConfig(config(), properties, false);
        SubjectPath subject = new SubjectPath(settings.getString(SUBJECT));
        Map<String, List<String>> stated = ATTRIBUTES.stream()
                .filter(attribute -> !settings.getList(attribute).isEmpty())
                .collect(Collectors.toMap(attribute -> attribute, settings::getList));
        LicetClient client = connect(settings);
        running = new Running(
                client,
                client.use(stated),
                subject,
                settings.getString("divert.topic"),
                settings.getBoolean("log.uses"));
        // A wrong setting should fail the task at its start, where somebody sees it.
        String problem = checkSettings(running);
        if (problem != null) {
            close();
            throw new ConfigException(problem);
        }
    }

    /** What is wrong, such as a misspelt term, which would drop every record. It is null too if Licet is away. */
    private @Nullable String checkSettings(Running with) {
        try {
            List<String> warnings = with.use.warnings();
            settingsChecked = warnings.isEmpty();
            return warnings.isEmpty() ? null : String.join("; ", warnings);
        } catch (LicetException e) {
            return e.isTemporary() ? null : String.valueOf(e.getMessage());
        }
    }

    private static LicetClient connect(AbstractConfig settings) {
        Password token = settings.getPassword("token");
        if (token == null) {
            throw new ConfigException("\"token\" is missing; 'licet token --role application --name NAME' prints one");
        }
        try {
            LicetClient.Builder builder = LicetClient.builder(
                            URI.create(settings.getString("url")), settings.getString("process"))
                    .token(token.value())
                    .cacheSize(settings.getInt("cache.size"));
            String pem = settings.getString("ca.certificates");
            return (pem == null ? builder : builder.tls(trusting(pem))).build();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(String.valueOf(e.getMessage()));
        } catch (GeneralSecurityException | IOException e) {
            throw new ConfigException("ca.certificates: " + e.getMessage());
        }
    }

    private static SSLContext trusting(String pem) throws GeneralSecurityException, IOException {
        KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
        authorities.load(null, null);
        for (Certificate certificate : CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
            authorities.setCertificateEntry(Integer.toString(authorities.size()), certificate);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(authorities);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    /** A tombstone always passes, since it deletes data downstream and uses none. */
    @Override
    public @Nullable R apply(R record) {
        if (record.value() == null) {
            return record;
        }
        Running with = requireNonNull(running);
        String subject = with.subject.in(record);
        Verdict verdict = decide(with, subject);
        if (verdict.permitted()) {
            return record;
        } else if (with.divertTo == null) {
            return null;
        }
        // A sink's record must keep its partition, whereas the other topic may lack a source's.
        return record.newRecord(
                diverted(with.divertTo, record.topic()),
                record instanceof SinkRecord ? record.kafkaPartition() : null,
                record.keySchema(),
                record.key(),
                record.valueSchema(),
                record.value(),
                record.timestamp(),
                record.headers().duplicate().addString("licet.reason", verdict.reason()));
    }

    /** Connect looks each record's topic up, which is quickest with a string that it has seen. */
    private String diverted(String pattern, String topic) {
        return divertedTopics.computeIfAbsent(topic, first -> pattern.replace("${topic}", topic));
    }

    private Verdict decide(Running with, String subject) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    Verdict verdict = with.use.await(subject);
                    String problem = settingsChecked ? null : checkSettings(with);
                    if (problem != null) {
                        throw new WrongSetting(problem);
                    } else if (!settingsChecked) {
                        continue;
                    }
                    if (verdict.permitted() && with.logs) {
                        with.use.log(subject);
                    }
                    return verdict;
                } catch (LicetException e) {
                    interrupted |= Thread.interrupted();
                }
            }
        } catch (IllegalArgumentException e) {
            throw new DataException("a record's ID is not acceptable: " + e.getMessage(), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public String version() {
        return Objects.requireNonNullElse(FilterPermitted.class.getPackage().getImplementationVersion(), "unknown");
    }

    @Override
    public void close() {
        if (running != null) {
            running.client.close();
        }
    }
}
