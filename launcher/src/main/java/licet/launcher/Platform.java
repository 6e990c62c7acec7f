package licet.launcher;

import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import licet.checker.ComplianceChecker;
import licet.consent.ConsentStore;
import licet.ingest.LogIngest;
import licet.launcher.embedded.EmbeddedElasticsearch;
import licet.launcher.embedded.EmbeddedKafka;
import licet.launcher.embedded.Ports;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.runtime.Erasures;
import licet.runtime.Node;
import licet.runtime.Service;
import licet.runtime.auth.Authenticator;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.runtime.http.AuditTrail;
import licet.runtime.http.HttpServer;
import licet.runtime.http.Route;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Registry;
import licet.transparency.TransparencyApi;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The servers and services of one process: wired here, and stopped in reverse order when the process ends. */
final class Platform implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Platform.class);

    private final ServeOptions options;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final List<Service> services = new ArrayList<>();
    private @Nullable EmbeddedElasticsearch elasticsearch;
    private volatile boolean stopping;

    /** How to reach a platform that is ready. */
    record Access(URI url, Tokens tokens, List<Route> routes) {}

    Platform(ServeOptions options) {
        this.options = options;
    }

    /** A folder that is removed once everything has stopped. */
    Path temporaryFolder() throws IOException {
        Path folder = Files.createTempDirectory("licet-demo");
        own(() -> FileUtils.deleteDirectory(folder.toFile()));
        // Others may pass through it, as Elasticsearch's user must; what lies within is private.
        return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
    }

    /** Starts everything, and returns once it is ready. */
    Access start() throws IOException {
        options.validate();
        DataFolder folder = own(new DataFolder(options.installation.data()));
        Ports.requireFree(options.host, options.port, "--port");
        if (options.cluster.kafka == null) {
            Ports.requireFree("127.0.0.1", options.kafkaPort, "--kafka-port");
        }
        Secret secret = secret();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "licet-stop"));

        // Elasticsearch takes longest, so it starts first.
        if (options.runs(TransparencyApi.NAME) && options.cluster.elasticsearch.isEmpty()) {
            elasticsearch =
                    own(new EmbeddedElasticsearch(folder.privateFolder("elasticsearch"), options.elasticsearchHeap));
        }
        Engine engine = own(options.reasoning.engine());
        String kafka = options.cluster.kafka;
        if (kafka == null) {
            kafka = own(new EmbeddedKafka(folder.privateFolder("kafka"), options.kafkaPort))
                    .address();
            LOG.info("Kafka is at {}", kafka);
        }
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        new JvmMemoryMetrics().bindTo(metrics);
        new ProcessorMetrics().bindTo(metrics);
        Cluster cluster = own(Cluster.connect(options.cluster.kafkaSettings(kafka)));
        Node node = new Node(
                folder.privateFolder("services"),
                cluster,
                secret,
                new Erasures(secret, options.cluster.erasurePeriod),
                engine,
                options.reading(),
                metrics);
        Registry registry = new Registry(node, folder.id());
        start(registry);
        startServices(node);
        // For commands that are given only this folder, since embedded servers take any free port.
        Files.writeString(
                options.installation.data().resolve("servers.json"),
                Json.object()
                                .put("format", 1)
                                .put("kafka", kafka)
                                .put(
                                        "elasticsearch",
                                        elasticsearch == null
                                                ? null
                                                : elasticsearch.url().toString())
                        + "\n");

        Tokens tokens = new Tokens(secret);
        Authenticator authenticator = new Authenticator(tokens, options.openId.settings(), registry);
        HttpServer http = own(new HttpServer(
                options.host, options.port, services, authenticator, new AuditTrail(cluster, secret), metrics));
        awaitReady();
        String host = options.host.contains(":") ? "[" + options.host + "]" : options.host;
        return new Access(URI.create("http://" + host + ":" + http.port()), tokens, http.routes());
    }

    private void startServices(Node node) throws IOException {
        if (options.runs(LogIngest.NAME)) {
            start(new LogIngest(node));
        }
        if (options.runs(ConsentStore.NAME)) {
            start(new ConsentStore(node, options.cacheSize, options.sparqlTimeLimit));
        }
        if (options.runs(ComplianceChecker.NAME)) {
            start(new ComplianceChecker(node, options.checkerThreads, options.cacheSize, options.auditInterval));
        }
        if (options.runs(TransparencyApi.NAME)) {
            if (elasticsearch != null) {
                elasticsearch.awaitStart();
                LOG.info("Elasticsearch is at {}", elasticsearch.url());
            }
            start(new TransparencyApi(
                    node,
                    options.cluster.elasticsearchSettings(
                            elasticsearch == null ? options.cluster.elasticsearch : List.of(elasticsearch.url())),
                    options.shards,
                    options.retention));
        }
    }

    private void start(Service service) {
        services.add(own(service));
        service.start();
    }

    /** Only an installation that lives in this one folder may make its own secret. */
    private Secret secret() throws IOException {
        InstallationOptions installation = options.installation;
        boolean alone = options.cluster.kafka == null && installation.secretFile == null;
        return alone && !Files.exists(installation.secretFile())
                ? Secret.create(installation.secretFile())
                : installation.secret();
    }

    private void awaitReady() throws IOException {
        for (int round = 1; ; round++) {
            List<String> waiting = services.stream()
                    .filter(service -> !service.isReady())
                    .map(Service::name)
                    .toList();
            if (waiting.isEmpty()) {
                return;
            }
            if (round % 150 == 0) {
                LOG.info("Waiting for {}", waiting);
            }
            pause(Duration.ofMillis(100));
        }
    }

    /** Sleeps, then fails if a part has died: a process that cannot work should end, so that it is restarted. */
    void pause(Duration time) throws IOException {
        LockSupport.parkNanos(time.toNanos());
        while (stopping) {
            // The shutdown hook ends the process.
            LockSupport.park();
        }
        if (elasticsearch != null && !elasticsearch.isAlive()) {
            throw new IOException("Elasticsearch has stopped; " + elasticsearch.log() + " says why");
        }
        for (Service service : services) {
            if (!service.isAlive() && !stopping) {
                throw new IOException(service.name() + " has stopped; the log above says why");
            }
        }
    }

    private synchronized <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public synchronized void close() {
        stopping = true;
        while (!parts.isEmpty()) {
            AutoCloseable part = parts.pop();
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("{} did not stop cleanly", part.getClass().getSimpleName(), e);
            }
        }
    }
}
