package licet.launcher.serve;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import licet.checker.ComplianceChecker;
import licet.consent.ConsentStore;
import licet.consent.notifications.AllowedAddresses;
import licet.ingest.LogIngest;
import licet.launcher.embedded.BrokerLogin;
import licet.launcher.embedded.EmbeddedElasticsearch;
import licet.launcher.embedded.EmbeddedKafka;
import licet.launcher.embedded.Ports;
import licet.launcher.embedded.ServersFile;
import licet.launcher.options.ClassArchive;
import licet.launcher.options.DataFolder;
import licet.launcher.options.InstallationOptions;
import licet.migrations.FormerChangelog;
import licet.migrations.FormerFolders;
import licet.migrations.StoreMigrations;
import licet.policy.Engine;
import licet.policy.language.Languages;
import licet.runtime.auth.Authenticator;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.runtime.consentlog.Erasures;
import licet.runtime.http.AuditTrail;
import licet.runtime.http.Endpoint;
import licet.runtime.http.Gate;
import licet.runtime.http.Https;
import licet.runtime.http.Route;
import licet.runtime.http.Site;
import licet.runtime.intake.EventParser;
import licet.runtime.intake.Intake;
import licet.runtime.intake.SavedMappings;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.KafkaAccess;
import licet.runtime.kafka.KafkaSettings;
import licet.runtime.monitoring.KafkaWatch;
import licet.runtime.monitoring.Monitor;
import licet.runtime.registry.Membership;
import licet.runtime.registry.SharedFacts;
import licet.runtime.service.HttpServer;
import licet.runtime.service.Service;
import licet.runtime.service.ServiceContext;
import licet.runtime.worker.Worker;
import licet.subjects.log.LogFollower;
import licet.transparency.TransparencyApi;
import licet.transparency.elasticsearch.ElasticsearchProbe;
import licet.transparency.elasticsearch.ElasticsearchSettings;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The servers and services of one process: wired here, and stopped in reverse order when the process ends. */
public final class Platform implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Platform.class);

    /**
     * The system property with which the benchmarks get embedded servers that stand for a cluster: open to all of their
     * processes, and not syncing. It is not an option, because no real installation should have it.
     */
    private static final String OPEN_SERVERS = "licet.benchmark.openServers";

    private final ServeOptions options;
    private final Clock clock;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final List<Service> services = new ArrayList<>();
    private @Nullable EmbeddedElasticsearch elasticsearch;
    private volatile boolean wasReady;
    private volatile boolean stopping;

    /** How to reach a platform that is ready. */
    public record Access(URI url, Tokens tokens, List<Route> routes, Erasures erasures) {}

    public Platform(ServeOptions options) {
        this(options, Clock.systemUTC());
    }

    public Platform(ServeOptions options, Clock clock) {
        this.clock = clock;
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
    public Access start() throws IOException {
        options.logFormat.apply();
        options.validate();
        Site site = new Site(Languages.BUILT_IN.with(options.languages), options.publicUrl);
        Https https = options.certificateFile == null
                ? null
                : own(new Https(options.certificateFile, requireNonNull(options.keyFile)));
        DataFolder folder = own(new DataFolder(options.installation.data()));
        ServersFile.delete(options.installation.data());
        Ports.requireFree(options.host, options.port, "--port");
        if (options.cluster.kafka == null && options.kafkaPort != null) {
            Ports.requireFree(Ports.LOOPBACK, options.kafkaPort, "--kafka-port");
        }
        Secret secret = secret();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "licet-stop"));

        // Elasticsearch takes longest, so it starts first.
        if (options.runs(TransparencyApi.NAME) && options.cluster.elasticsearch.isEmpty()) {
            Path home = folder.privateFolder(EmbeddedElasticsearch.FOLDER);
            elasticsearch = own(
                    Boolean.getBoolean(OPEN_SERVERS)
                            ? EmbeddedElasticsearch.open(home, options.elasticsearchHeap, Map.of())
                            : EmbeddedElasticsearch.secured(home, options.elasticsearchHeap));
        }
        Optional<ElasticsearchSettings> index = elasticsearchSettings();
        Optional<ElasticsearchProbe> probe = index.map(ElasticsearchProbe::new);
        if (probe.isPresent() && elasticsearch == null) {
            probe.get().requireAccess();
        }
        KafkaSettings names = options.cluster.kafkaSettings("");
        BrokerLogin kafka = options.cluster.kafka != null
                ? new BrokerLogin(options.cluster.kafka, null)
                : startBroker(folder.privateFolder(EmbeddedKafka.FOLDER), names);
        KafkaSettings settings = kafka.applyTo(names);
        KafkaAccess.require(settings);
        Engine engine = own(options.reasoning.engine());
        PrometheusMeterRegistry metrics = metrics();
        Cluster cluster = own(Cluster.connect(settings));
        ServiceContext context = new ServiceContext(
                folder.privateFolder("services"),
                cluster,
                secret,
                new Erasures(secret, options.cluster.erasurePeriod),
                engine,
                options.reading(),
                metrics,
                clock);
        Membership membership = new Membership(context, folder.id());
        start(membership);
        KafkaWatch watch = new KafkaWatch(settings);
        start(watch);
        startServices(context, membership, index);
        Monitor monitor = own(new Monitor(
                context,
                membership.heartbeats(),
                watch,
                services,
                ServeOptions.SERVICES,
                () -> probe.map(asked -> asked.state(settings.prefix()))));
        services.add(monitor);
        new ServersFile(kafka, elasticsearch == null ? null : elasticsearch.login()).write(options.installation.data());

        Tokens tokens = new Tokens(secret, clock);
        HttpServer http = own(new HttpServer(
                new Endpoint(options.host, options.port, https, site),
                services,
                new Authenticator(tokens, options.openId.settings(), membership.revocations()),
                new AuditTrail(cluster, secret, clock),
                new Gate(options.rateLimit, watch::isReady),
                metrics));
        monitor.nameInstance(hostName() + ":" + http.port());
        monitor.start();
        awaitReady(probe);
        wasReady = true;
        String host = options.host.contains(":") ? "[" + options.host + "]" : options.host;
        return new Access(
                URI.create((https == null ? "http://" : "https://") + host + ":" + http.port()),
                tokens,
                http.routes(),
                context.erasures());
    }

    private BrokerLogin startBroker(Path folder, KafkaSettings names) throws IOException {
        Integer port = options.kafkaPort;
        EmbeddedKafka broker;
        if (Boolean.getBoolean(OPEN_SERVERS)) {
            LOG.warn("{} is set, so the embedded servers ask for no password and do not sync", OPEN_SERVERS);
            broker = own(EmbeddedKafka.open(folder, port == null ? 0 : port));
        } else {
            broker = own(port == null ? EmbeddedKafka.secured(folder) : EmbeddedKafka.secured(folder, port, names));
        }
        broker.openAddress()
                .ifPresentOrElse(
                        address -> LOG.info("Kafka is at {}", address),
                        () -> LOG.info(
                                "Kafka has no open port; --kafka-port opens one for your producers and consumers"));
        return broker.login();
    }

    /** Empty if this process does not use Elasticsearch. */
    private Optional<ElasticsearchSettings> elasticsearchSettings() throws IOException {
        if (!options.runs(TransparencyApi.NAME)) {
            return Optional.empty();
        }
        return Optional.of(
                elasticsearch == null
                        ? options.cluster.elasticsearchSettings(options.cluster.elasticsearch)
                        : elasticsearch.login().settings());
    }

    private PrometheusMeterRegistry metrics() {
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        List.of(
                        new JvmMemoryMetrics(),
                        own(new JvmGcMetrics()),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new UptimeMetrics(),
                        new FileDescriptorMetrics())
                .forEach(binder -> binder.bindTo(metrics));
        return metrics;
    }

    private String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return options.host;
        }
    }

    private void startServices(ServiceContext context, Membership membership, Optional<ElasticsearchSettings> index)
            throws IOException {
        SharedFacts facts = membership.facts();
        FormerFolders.delete(context.data());
        if (options.runs(LogIngest.NAME)) {
            start(new LogIngest(
                    context.cluster(),
                    context.erasures(),
                    new Intake<>(
                            new EventParser(context.engine()),
                            context.reading(),
                            context.metrics(),
                            new SavedMappings(facts),
                            clock)));
        }
        if (Stream.of(ConsentStore.NAME, ComplianceChecker.NAME, TransparencyApi.NAME)
                .noneMatch(options::runs)) {
            return;
        }
        LogFollower subjects = new LogFollower(context, facts, options.cacheSize);
        start(subjects);
        if (options.runs(ConsentStore.NAME)) {
            start(new ConsentStore(
                    context, subjects, facts, options.sparqlTimeLimit, new AllowedAddresses(options.webhookAllow)));
        }
        if (options.runs(ComplianceChecker.NAME)) {
            start(new ComplianceChecker(
                    context,
                    subjects,
                    new FormerChangelog(context.cluster())::remove,
                    options.checkerThreads,
                    options.auditInterval));
        }
        if (index.isPresent()) {
            // It connects to nothing yet, so it is made while Elasticsearch starts.
            TransparencyApi api = new TransparencyApi(
                    context,
                    subjects,
                    facts,
                    membership.heartbeats(),
                    index.get(),
                    (store, isFirst) -> new StoreMigrations(context, facts, store, isFirst),
                    options.shards,
                    options.retention);
            if (elasticsearch != null) {
                elasticsearch.awaitStart();
                LOG.info("Elasticsearch is at {}", elasticsearch.url());
            }
            start(api);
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

    private void awaitReady(Optional<ElasticsearchProbe> probe) throws IOException {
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
                if (probe.isPresent() && waiting.contains(TransparencyApi.NAME)) {
                    // It may have come up meanwhile, only to refuse this process.
                    probe.get().requireAccess();
                }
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
        List<String> dead = Worker.dead();
        if (!dead.isEmpty() && !stopping) {
            throw new IOException(dead.get(0) + " has stopped; the log above says why");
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
        if (wasReady) {
            ClassArchive.save();
        }
    }
}
