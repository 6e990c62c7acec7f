package licet.launcher.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import licet.benchmarks.stc.ProductUnderTest;
import licet.checker.StreamsSettings;
import licet.launcher.embedded.Jit;
import licet.launcher.options.ClusterOptions;
import licet.launcher.options.Defaults;
import licet.launcher.options.Release;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.runtime.kafka.ClientTuning;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.KafkaSettings;
import licet.transparency.elasticsearch.ElasticsearchSettings;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Tells the benchmark's driver how to reach the user's servers, and how Licet is tuned, so that the baselines get the
 * same tuning.
 */
final class MeasuredProduct implements ProductUnderTest {
    /** The options that the driver sets for each process. */
    private static final Set<String> DRIVERS = Set.of("--kafka", "--prefix");

    /** This must equal the linger time of the bulk producer in {@link Cluster}. */
    private static final int BULK_LINGER_MILLIS = 250;

    private final ClusterOptions cluster;
    private final List<String> arguments = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();

    MeasuredProduct(ClusterOptions cluster, CommandLine command) {
        this.cluster = cluster;
        Defaults defaults = (Defaults) command.getDefaultValueProvider();
        for (OptionSpec option : requireNonNull(
                        command.getCommandSpec().mixins().get(BenchCommand.CLUSTER))
                .options()) {
            String name = option.longestName();
            String otherwise = defaults.defaultValue(option);
            if (DRIVERS.contains(name)) {
                continue;
            }
            if (command.getParseResult().hasMatchedOption(name)) {
                option.originalStringValues().forEach(value -> arguments.add(name + "=" + value));
            } else if (otherwise != null) {
                // A value that the user kept off the command line may be a password, so it is passed on as a variable.
                variables.put(Defaults.variable(option), otherwise);
            }
        }
    }

    @Override
    public Path jar() {
        return Path.of(URI.create(Release.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }

    @Override
    public List<String> jvmOptions() {
        return Jit.OPTIONS;
    }

    @Override
    public String version() {
        return new Release().getVersion()[0];
    }

    @Override
    public @Nullable String kafka() {
        return cluster.kafka;
    }

    @Override
    public @Nullable ElasticsearchAccess elasticsearch() {
        if (cluster.elasticsearch.isEmpty()) {
            return null;
        }
        ElasticsearchSettings settings = cluster.elasticsearchSettings(cluster.elasticsearch);
        return new ElasticsearchAccess(settings.nodes().get(0), settings.authorization(), settings.tls());
    }

    @Override
    public String prefix() {
        return cluster.prefix;
    }

    @Override
    public Map<String, Object> settings(KafkaClientKind client, String servers) {
        KafkaSettings kafka = cluster.kafkaSettings(servers);
        return switch (client) {
            case ADMIN -> kafka.clientSettings(Map.of());
            case PRODUCER -> kafka.clientSettings(ClientTuning.producer());
            case BULK_PRODUCER -> {
                Map<String, Object> bulk = new HashMap<>(ClientTuning.producer());
                bulk.put(ProducerConfig.LINGER_MS_CONFIG, BULK_LINGER_MILLIS);
                yield kafka.clientSettings(bulk);
            }
            case CONSUMER -> kafka.clientSettings(ClientTuning.consumer());
            case STREAMS -> StreamsSettings.of(kafka);
        };
    }

    @Override
    public List<String> arguments() {
        return arguments;
    }

    @Override
    public Map<String, String> variables() {
        return variables;
    }

    @Override
    public TokenSource createSecret(Path file) throws IOException {
        Tokens tokens = new Tokens(Secret.create(file), Clock.systemUTC());
        Duration life = Duration.ofDays(90);
        return new TokenSource() {
            @Override
            public String token(@Nullable String subject) {
                return tokens.issue(
                        subject == null ? new Caller(Role.ADMIN, "stc-bench") : new Caller(Role.SUBJECT, subject),
                        life);
            }

            @Override
            public String applicationToken() {
                return tokens.issue(new Caller(Role.APPLICATION, "stc-bench", Set.of(Caller.ANY_APPLICATION)), life);
            }
        };
    }
}
