package licet.runtime.http;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import licet.policy.model.Refusal;
import licet.runtime.tls.Pem;
import licet.runtime.worker.Worker;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's certificate, which is taken up again when its files are renewed. */
public final class Https implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Https.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final Path chain;
    private final Path key;
    private final SslContextFactory.Server tls = new SslContextFactory.Server();
    private final Worker renewal = new Worker("licet-certificate", this::follow);
    private List<FileTime> loaded;
    private volatile Instant expiry;

    /** Refuses files that will not do. */
    public Https(Path chain, Path key) throws IOException {
        this.chain = chain;
        this.key = key;
        loaded = changed();
        tls.setSslContext(Pem.serving(chain, key));
        expiry = Pem.expiry(chain);
    }

    public ServerConnector connector(Server server, HttpConfiguration http) {
        // Health checks come by address, which the certificate need not name.
        http.addCustomizer(new SecureRequestCustomizer(false));
        return new ServerConnector(server, tls, new HttpConnectionFactory(http));
    }

    public void followRenewals(MeterRegistry metrics) {
        Gauge.builder("licet.certificate.expiry.seconds", () -> expiry.getEpochSecond())
                .description("When the certificate in use lapses, since the epoch")
                .register(metrics);
        renewal.start();
    }

    private void follow(Worker worker) throws IOException {
        while (worker.pause(INTERVAL)) {
            List<FileTime> now = changed();
            if (!now.equals(loaded)) {
                reload();
                loaded = now;
            }
        }
    }

    private void reload() throws IOException {
        try {
            SSLContext renewed = Pem.serving(chain, key);
            tls.reload(factory -> factory.setSslContext(renewed));
            expiry = Pem.expiry(chain);
            LOG.info("Serving the renewed certificate in {}", chain);
        } catch (Refusal e) {
            LOG.warn("The former certificate stays in use: {}", e.reason());
        } catch (Exception e) {
            throw new IOException("cannot load " + chain + " and " + key + ": " + e, e);
        }
    }

    private List<FileTime> changed() throws IOException {
        return List.of(Files.getLastModifiedTime(chain), Files.getLastModifiedTime(key));
    }

    @Override
    public void close() {
        renewal.close();
    }
}
