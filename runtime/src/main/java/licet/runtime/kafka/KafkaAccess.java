package licet.runtime.kafka;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.runtime.failure.Unavailable;
import licet.runtime.tls.Handshake;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out whether Kafka lets this process in, and if not, what the user can do about it. */
public final class KafkaAccess {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaAccess.class);
    private static final int ATTEMPTS = 6;
    private static final int ATTEMPT_MILLIS = 5_000;

    private KafkaAccess() {}

    /** Returns once a broker has answered. Waits half a minute for one, saying so, unless it is refused. */
    public static void require(KafkaSettings settings) throws IOException {
        String server = "Kafka at " + settings.servers();
        Admin admin;
        try {
            admin = Admin.create(settings.clientSettings(Map.of()));
        } catch (KafkaException e) {
            throw new IOException(server + " cannot be used: " + causes(e), e);
        }
        try {
            for (int attempt = 1; !answers(admin, server); attempt++) {
                if (attempt == ATTEMPTS) {
                    throw new IOException(server + " does not answer; check the address, and that its listener speaks "
                            + settings.client().getOrDefault("security.protocol", "PLAINTEXT")
                            + " (--kafka-setting security.protocol=...)");
                }
                LOG.info("Waiting for {}", server);
            }
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private static boolean answers(Admin admin, String server) throws IOException {
        try {
            Unavailable.await(
                    admin.describeCluster(new DescribeClusterOptions().timeoutMs(ATTEMPT_MILLIS))
                            .nodes(),
                    Cluster.PATIENCE,
                    server);
            return true;
        } catch (Unavailable e) {
            if (e.getCause() instanceof SslAuthenticationException refused) {
                throw new IOException(
                        server + " "
                                + Handshake.explain(
                                                refused,
                                                "the Kafka settings ssl.truststore.type=PEM and ssl.truststore.location")
                                        .orElse("fails the TLS handshake: " + causes(refused)),
                        refused);
            }
            if (e.getCause() instanceof AuthenticationException refused) {
                throw new IOException(
                        server + " refuses the credentials (" + refused.getMessage()
                                + "); check sasl.mechanism and sasl.jaas.config",
                        refused);
            }
            return false;
        }
    }

    /** Kafka's outermost message only says that something failed. */
    private static String causes(Throwable failure) {
        return Stream.iterate(
                        Objects.requireNonNullElse(failure.getCause(), failure), Objects::nonNull, Throwable::getCause)
                .map(cause -> cause instanceof NoSuchFileException ? "no such file" : cause.getMessage())
                .filter(Objects::nonNull)
                .distinct()
                .collect(Collectors.joining(": "));
    }
}
