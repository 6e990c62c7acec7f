package licet.system.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.launcher.embedded.EmbeddedKafka;
import licet.launcher.embedded.Ports;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/**
 * Three real brokers that ask for SASL_SSL with SCRAM, and enforce ACLs. The first is also the controller. A plain
 * listener serves the brokers themselves, and tests that look behind Licet.
 */
public final class SecuredKafka implements AutoCloseable {
    private final Path folder;
    private final Path identity;
    private final Uuid cluster = Uuid.randomUuid();
    private final int controller = Ports.free();
    private final List<Integer> secured = List.of(Ports.free(), Ports.free(), Ports.free());
    private final List<Integer> plain = List.of(Ports.free(), Ports.free(), Ports.free());
    private final Deque<EmbeddedKafka> running = new ArrayDeque<>();

    /** Starts no broker yet. The certificate and the key are in PEM. */
    public SecuredKafka(Path folder, String certificate, String key) throws IOException {
        this.folder = Files.createDirectories(folder);
        identity = Files.writeString(folder.resolve("broker.pem"), key + certificate);
    }

    public String servers() {
        return secured.stream().map(SecuredKafka::address).collect(Collectors.joining(","));
    }

    public String plainServer() {
        return address(plain.get(0));
    }

    /** Starts brokers, or stops the last ones, until so many run. */
    public void run(int brokers) throws IOException {
        while (running.size() > brokers) {
            running.pop().close();
        }
        for (int index = running.size(); index < brokers; index++) {
            running.push(
                    new EmbeddedKafka(folder.resolve("broker-" + index), plain.get(index), cluster, settings(index)));
        }
    }

    /** Adds a user with the rights that docs/security.md lists, on the names that start so. */
    public void admit(String user, String password, String prefix) {
        List<AclBinding> rights = Stream.of(ResourceType.TOPIC, ResourceType.GROUP, ResourceType.TRANSACTIONAL_ID)
                .map(type -> allow(user, AclOperation.ALL, new ResourcePattern(type, prefix, PatternType.PREFIXED)))
                .collect(Collectors.toCollection(ArrayList::new));
        rights.add(allow(
                user,
                AclOperation.DESCRIBE,
                new ResourcePattern(ResourceType.CLUSTER, "kafka-cluster", PatternType.LITERAL)));
        var credential = new UserScramCredentialUpsertion(
                user, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), password);
        try (Admin admin = admin()) {
            admin.alterUserScramCredentials(List.of(credential))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            admin.createAcls(rights)
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }

    public Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", plainServer()));
    }

    private static AclBinding allow(String user, AclOperation operation, ResourcePattern resource) {
        return new AclBinding(
                resource, new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
    }

    private Map<String, String> settings(int index) {
        String listeners = "SASL_SSL://" + address(secured.get(index)) + ",PLAINTEXT://" + address(plain.get(index));
        Map<String, String> settings = new HashMap<>();
        settings.put("node.id", Integer.toString(index + 1));
        settings.put("process.roles", index == 0 ? "broker,controller" : "broker");
        settings.put("listeners", listeners + (index == 0 ? ",CONTROLLER://" + address(controller) : ""));
        settings.put("listener.security.protocol.map", "SASL_SSL:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.put("controller.quorum.voters", "1@" + address(controller));
        settings.put("offsets.topic.replication.factor", "3");
        settings.put("ssl.keystore.type", "PEM");
        settings.put("ssl.keystore.location", identity.toString());
        settings.put("sasl.enabled.mechanisms", "SCRAM-SHA-512");
        settings.put(
                "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required;");
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:ANONYMOUS");
        // A broker joins and leaves over several heartbeats.
        settings.put("broker.heartbeat.interval.ms", "200");
        return settings;
    }

    private static String address(int port) {
        return Ports.LOOPBACK + ":" + port;
    }

    @Override
    public void close() throws IOException {
        run(0);
    }
}
