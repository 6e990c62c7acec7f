package licet.benchmarks.stc;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What the driver needs to know about Licet. The launcher supplies it, because this module may not depend on the
 * services.
 */
public interface ProductUnderTest {
    /** Issues an installation's tokens. */
    interface TokenSource {
        /** Returns a token for the subject, or an admin's token if the subject is null. */
        String token(@Nullable String subject);

        /** Returns a token that may log and check for any application. */
        String applicationToken();
    }

    /** The address of the user's Elasticsearch, and the credentials for it. */
    record ElasticsearchAccess(
            URI url,
            @Nullable String authorization,
            @Nullable SSLContext tls) {}

    /** The kinds of Kafka client for which Licet has settings of its own. */
    enum KafkaClientKind {
        ADMIN,
        PRODUCER,
        BULK_PRODUCER,
        CONSUMER,
        STREAMS
    }

    Path jar();

    /** The tuning that the {@code licet} script gives a JVM. */
    List<String> jvmOptions();

    String version();

    /** The user's brokers, or null if the run is to start an embedded one. */
    @Nullable
    String kafka();

    /** The user's Elasticsearch, or null if the run is to start an embedded one. */
    @Nullable
    ElasticsearchAccess elasticsearch();

    /** What the names of all topics and indices must start with. */
    String prefix();

    /** The settings that Licet gives a client of this kind, including those that the user chose. */
    Map<String, Object> settings(KafkaClientKind client, String servers);

    /** The connection options that the user gave on the command line. */
    List<String> arguments();

    /** The remaining connection options, as environment variables, because they may hold passwords. */
    Map<String, String> variables();

    /** Writes a new secret to the file, and returns a source of tokens that are signed with it. */
    TokenSource createSecret(Path file) throws IOException;
}
