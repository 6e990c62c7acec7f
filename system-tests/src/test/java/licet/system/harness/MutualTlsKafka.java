package licet.system.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import licet.launcher.embedded.EmbeddedKafka;
import licet.launcher.embedded.Ports;
import org.apache.kafka.common.Uuid;

/** A real broker that wants a client's certificate on one port, and nothing on the other. */
public final class MutualTlsKafka implements AutoCloseable {
    public final int securedPort = Ports.free();
    private final EmbeddedKafka broker;

    /** {@code identity} is its key and certificate in PEM, and {@code authority} signs the clients'. */
    public MutualTlsKafka(Path folder, String identity, Path authority) throws IOException {
        int plain = Ports.free();
        int controller = Ports.free();
        broker = new EmbeddedKafka(
                folder.resolve("kafka"),
                plain,
                Uuid.randomUuid(),
                Map.of(
                        "listeners",
                        "PLAINTEXT://%1$s:%2$d,SSL://%1$s:%3$d,CONTROLLER://%1$s:%4$d"
                                .formatted(Ports.LOOPBACK, plain, securedPort, controller),
                        "controller.quorum.voters",
                        "1@" + Ports.LOOPBACK + ":" + controller,
                        "listener.security.protocol.map",
                        "PLAINTEXT:PLAINTEXT,SSL:SSL,CONTROLLER:PLAINTEXT",
                        "ssl.client.auth",
                        "required",
                        "ssl.keystore.type",
                        "PEM",
                        "ssl.keystore.location",
                        Files.writeString(folder.resolve("broker.pem"), identity)
                                .toString(),
                        "ssl.truststore.type",
                        "PEM",
                        "ssl.truststore.location",
                        authority.toString()));
    }

    public String plainServer() {
        return broker.login().address();
    }

    @Override
    public void close() {
        broker.close();
    }
}
