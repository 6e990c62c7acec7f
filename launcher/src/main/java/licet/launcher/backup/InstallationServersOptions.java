package licet.launcher.backup;

import java.util.ArrayList;
import java.util.List;
import licet.launcher.options.ClusterOptions;
import licet.launcher.options.InstallationOptions;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that works on an installation's Kafka and Elasticsearch. They mean what they do to {@code serve}. */
final class InstallationServersOptions {
    @Mixin
    InstallationOptions installation;

    @Mixin
    ClusterOptions cluster;

    @Option(
            names = "--elasticsearch-heap",
            paramLabel = "SIZE",
            defaultValue = "768m",
            description = "The embedded node's heap, if this command has to start it (default: ${DEFAULT-VALUE}).")
    String elasticsearchHeap;

    @Option(names = "--subject-prefix", paramLabel = "IRI", description = "As given to 'licet serve'.")
    @Nullable
    String subjectPrefix;

    /** Refuses settings that cannot work, naming them all. */
    void validate(@Nullable Integer shards) {
        List<String> errors = new ArrayList<>(cluster.errors());
        if (cluster.kafka != null && cluster.elasticsearch.isEmpty()) {
            errors.add("--kafka needs --elasticsearch too");
        }
        if (!elasticsearchHeap.matches("\\d+[mg]")) {
            errors.add("--elasticsearch-heap: write a size such as 768m or 2g");
        }
        if (shards != null && shards < 1) {
            errors.add("--shards: must be at least 1");
        }
        if (!errors.isEmpty()) {
            throw new Refusal(String.join("\n", errors));
        }
    }
}
