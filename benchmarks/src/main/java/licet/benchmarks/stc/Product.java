package licet.benchmarks.stc;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** What the driver must be told of Licet, since it may not use the services' code. */
public interface Product {
    /** Issues an installation's tokens. */
    interface Issuer {
        /** A subject's token, or for null an admin's. */
        String token(@Nullable String subject);
    }

    /** Where Elasticsearch is, and how to be let in. */
    record Index(
            URI url,
            @Nullable String authorization,
            @Nullable SSLContext tls) {}

    /** The Kafka clients that Licet tunes. */
    enum Client {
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

    /** The user's brokers; null for an embedded one. */
    @Nullable
    String kafka();

    /** The user's Elasticsearch; null for an embedded one. */
    @Nullable
    Index elasticsearch();

    /** What the names of all topics and indices must start with. */
    String prefix();

    /** The settings that Licet gives such a client, the user's among them. */
    Map<String, Object> settings(Client client, String servers);

    /** The user's options for reaching the cluster, as far as they stood on the command line. */
    List<String> arguments();

    /** The others, as variables. */
    Map<String, String> variables();

    /** Writes a new secret. */
    Issuer createSecret(Path file) throws IOException;
}
