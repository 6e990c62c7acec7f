package licet.launcher.backup;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import licet.launcher.embedded.BrokerLogin;
import licet.launcher.embedded.ElasticsearchLogin;
import licet.launcher.embedded.EmbeddedElasticsearch;
import licet.launcher.embedded.EmbeddedKafka;
import licet.launcher.embedded.ServersFile;
import licet.launcher.options.DataFolder;
import licet.policy.Engine;
import licet.policy.model.Refusal;
import licet.policy.reasoner.Reasoner;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.KafkaAccess;
import licet.runtime.kafka.KafkaSettings;
import licet.runtime.registry.RegistryView;
import licet.runtime.service.ServiceContext;
import licet.transparency.elasticsearch.ElasticsearchProbe;
import licet.transparency.elasticsearch.ElasticsearchSettings;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * An installation as a command reaches it: on the servers that the options name, or else on those of the process that runs
 * in the data folder, or else on that folder's embedded servers, which then run until this is closed.
 */
final class InstallationServers implements AutoCloseable {
    private final InstallationServersOptions options;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    /** What a command works with. */
    record Access(ServiceContext context, RegistryView facts, ElasticsearchSettings elasticsearch) {}

    private record Servers(KafkaSettings kafka, ElasticsearchSettings elasticsearch) {}

    InstallationServers(InstallationServersOptions options) {
        this.options = options;
    }

    /** Reaches an installation that exists. */
    Access open() throws IOException {
        Path data = options.installation.data();
        DataFolder.requireKnownFormat(data);
        Secret secret = options.installation.secret();
        Servers servers = servers(false);
        if (!Cluster.exists(servers.kafka)) {
            throw new Refusal("Kafka at " + servers.kafka.servers()
                    + " has no installation under these names; give the --prefix and --topic that 'licet serve' has");
        }
        Access access = connect(servers, secret);
        access.facts.requireOwner(secret);
        return access;
    }

    /** Reaches an installation, and sets up what it lacks. */
    Access create(Secret secret) throws IOException {
        return connect(servers(true), secret);
    }

    private Access connect(Servers servers, Secret secret) throws IOException {
        Cluster cluster = own(Cluster.connect(servers.kafka));
        Erasures erasures = new Erasures(secret, options.cluster.erasurePeriod);
        RegistryView facts = new RegistryView(cluster, erasures);
        ServiceContext context = new ServiceContext(
                options.installation.data(),
                cluster,
                secret,
                erasures,
                own(engine(facts)),
                options.subjectPrefix == null ? Map.of() : Map.of("subjectPrefix", options.subjectPrefix),
                new SimpleMeterRegistry(),
                Clock.systemUTC());
        return new Access(context, facts, servers.elasticsearch);
    }

    /** The vocabulary in use says how a result's terms are indexed. */
    private static Engine engine(RegistryView facts) throws IOException {
        Path folder = Files.createTempDirectory("licet-vocabulary");
        try {
            Vocabulary vocabulary = Vocabulary.load(facts.unpackVocabulary(folder));
            return new Engine(
                    vocabulary, Reasoner.named(Reasoner.COMPILED, List.of(), vocabulary, Engine.DEFAULT_TIME_LIMIT));
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    private Servers servers(boolean create) throws IOException {
        Path data = options.installation.data();
        List<URI> named = options.cluster.elasticsearch;
        if (options.cluster.kafka != null) {
            Servers servers = reach(new BrokerLogin(options.cluster.kafka, null), null);
            new ElasticsearchProbe(servers.elasticsearch).requireAccess();
            KafkaAccess.require(servers.kafka);
            return servers;
        }
        if (!create && DataFolder.isInUse(data)) {
            ServersFile running = ServersFile.read(data);
            if (named.isEmpty() && running.elasticsearch() == null) {
                throw new Refusal(
                        "the process in this data folder has no embedded Elasticsearch; name yours with --elasticsearch");
            }
            return reach(running.kafka(), named.isEmpty() ? running.elasticsearch() : null);
        }
        if (!Files.isDirectory(data.resolve(EmbeddedKafka.FOLDER))
                && (!create || Files.exists(data.resolve("services")))) {
            throw new Refusal(data + " has no embedded Kafka; name the servers with --kafka and --elasticsearch");
        }
        if (!create && named.isEmpty() && !Files.isDirectory(data.resolve(EmbeddedElasticsearch.FOLDER))) {
            throw new Refusal(data + " has no embedded Elasticsearch; name yours with --elasticsearch");
        }
        DataFolder folder = own(new DataFolder(data));
        ServersFile.delete(data);
        EmbeddedElasticsearch elasticsearch = named.isEmpty()
                ? own(EmbeddedElasticsearch.secured(
                        folder.privateFolder(EmbeddedElasticsearch.FOLDER), options.elasticsearchHeap))
                : null;
        BrokerLogin kafka = own(EmbeddedKafka.secured(folder.privateFolder(EmbeddedKafka.FOLDER)))
                .login();
        if (elasticsearch == null) {
            return reach(kafka, null);
        }
        elasticsearch.awaitStart();
        return reach(kafka, elasticsearch.login());
    }

    /** Without an embedded Elasticsearch, the options name one. */
    private Servers reach(BrokerLogin kafka, @Nullable ElasticsearchLogin embedded) throws IOException {
        return new Servers(
                kafka.applyTo(options.cluster.kafkaSettings(kafka.address())),
                embedded == null
                        ? options.cluster.elasticsearchSettings(options.cluster.elasticsearch)
                        : embedded.settings());
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(parts.stream().<Closeable>map(part -> () -> stop(part)).toArray(Closeable[]::new));
    }

    private static void stop(AutoCloseable part) throws IOException {
        try {
            part.close();
        } catch (Exception e) {
            throw new IOException(part.getClass().getSimpleName() + " did not stop cleanly: " + e.getMessage(), e);
        }
    }
}
