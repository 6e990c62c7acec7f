package licet.runtime.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.policy.vocabulary.Vocabulary;
import licet.runtime.NewerFormat;
import licet.runtime.Node;
import licet.runtime.Service;
import licet.runtime.Worker;
import licet.runtime.auth.Role;
import licet.runtime.http.Problem;
import licet.runtime.http.Routes;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the facts that all instances of an installation must agree on, in a compacted topic: the number of
 * partitions, which secret is in use, every vocabulary that a result may name, who is running with which, and
 * which tokens are revoked.
 */
public final class Registry implements Service {
    static final String ERASURE = "erasure/";

    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);
    private static final int FORMAT = 1;
    static final String INSTALLATION = "installation";
    static final String INSTANCE = "instance/";
    private static final String UNTIL = "until";
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);

    /** An instance that has not been heard for so long is taken to be down. */
    public static final Duration SILENCE = HEARTBEAT.multipliedBy(3);

    private final Node node;
    private final String self;
    private final Map<String, JsonNode> facts = new ConcurrentHashMap<>();
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Worker worker = new Worker("licet-registry", this::follow);
    private volatile ObjectNode description = Json.object();
    private volatile long lastBeat = System.nanoTime();

    /**
     * Checks this process's settings against the installation's, and stores its vocabulary.
     *
     * @param instance the same after a restart, and different from every other process's
     */
    public Registry(Node node, String instance) throws IOException {
        this.node = node;
        self = INSTANCE + instance;
        consumer = node.cluster().follower(Topic.REGISTRY);
        catchUp();
        if (facts.containsKey(RegistryView.RESTORING)) {
            consumer.close();
            throw new IOException(
                    "a restore into this installation has not finished; wait for it, or run the same 'licet restore' again");
        }
        if (!facts.containsKey(INSTALLATION)) {
            write(
                    INSTALLATION,
                    fact().put("partitions", node.cluster().partitions())
                            .put("secret", node.secret().fingerprint()));
            catchUp();
        }
        requireAgreement(requireNonNull(facts.get(INSTALLATION)));
        Vocabulary vocabulary = node.engine().vocabulary();
        if (!facts.containsKey(VocabularyArchive.key(vocabulary.version()))) {
            VocabularyArchive.store(node.cluster(), vocabulary);
        }
        write(RegistryView.VOCABULARY, fact().put("vocabulary", vocabulary.version()));
        Gauge.builder("licet.vocabulary.mismatches", () -> otherVocabularies().size())
                .description("Other vocabularies that running instances use")
                .register(node.metrics());
    }

    @Override
    public String name() {
        return "registry";
    }

    @Override
    public void addRoutes(Routes routes) {
        routes.get("/v1/vocabularies/{version}", Set.of(Role.CONTROLLER), Set.of(), call -> {
            String version = call.path("version");
            byte[] archive = facts.containsKey(VocabularyArchive.key(version))
                    ? VocabularyArchive.fetch(node.cluster(), version)
                    : null;
            if (archive == null) {
                throw new Problem(404, "no instance has used a vocabulary with the version " + Refusal.quote(version));
            }
            call.reply(200, "application/zip", archive);
        });
    }

    @Override
    public void start() {
        worker.start();
    }

    /** Whether Kafka has stored a heartbeat lately. A broker that has lost its peers still answers, but stores nothing. */
    @Override
    public boolean isReady() {
        return System.nanoTime() - lastBeat < SILENCE.toNanos();
    }

    @Override
    public boolean isAlive() {
        return worker.isAlive();
    }

    /** Sets what the heartbeats say of this instance. A change of its {@code services} is sent at once. */
    public void describe(ObjectNode instance) {
        description = instance;
    }

    /** The last heartbeat of every instance that has not stopped cleanly; this one's is made now. */
    public List<JsonNode> instances() {
        List<JsonNode> instances = new ArrayList<>(List.of(heartbeat()));
        facts.forEach((key, fact) -> {
            if (key.startsWith(INSTANCE) && !key.equals(self)) {
                instances.add(fact);
            }
        });
        return instances;
    }

    private ObjectNode heartbeat() {
        return fact().put("vocabulary", node.engine().vocabulary().version())
                .put("seenAt", System.currentTimeMillis())
                .setAll(description);
    }

    /** Stores a key until a time. This instance knows it on return, and the others a moment later. */
    public void mark(String key, Instant until) {
        JsonNode fact = fact().put(UNTIL, until.toEpochMilli());
        write(key, fact);
        facts.put(key, fact);
    }

    /** Answers from memory. */
    public boolean isMarked(String key) {
        return facts.containsKey(key);
    }

    /** Waits a day longer than it must, in case another instance's clock is behind. */
    private void dropLapsedMarks() {
        long lapsed = Instant.now().minus(Duration.ofDays(1)).toEpochMilli();
        facts.forEach((key, fact) -> {
            if (fact.path(UNTIL).asLong(Long.MAX_VALUE) < lapsed) {
                write(key, null);
            }
        });
    }

    /** The versions of the vocabularies, other than this one's, that running instances use. */
    private Set<String> otherVocabularies() {
        long recently = System.currentTimeMillis() - SILENCE.toMillis();
        Set<String> others = new TreeSet<>();
        facts.forEach((key, fact) -> {
            if (key.startsWith(INSTANCE)
                    && !key.equals(self)
                    && fact.path("seenAt").asLong() > recently) {
                others.add(fact.path("vocabulary").asText());
            }
        });
        others.remove(node.engine().vocabulary().version());
        return others;
    }

    private void requireAgreement(JsonNode installation) throws IOException {
        NewerFormat.check("this installation", installation.path("format").asInt(), FORMAT);
        int partitions = installation.path("partitions").asInt();
        if (partitions != node.cluster().partitions()) {
            throw new IOException(
                    "the topics were created with %d partitions and now have %d, so events would miss their subjects' consents"
                            .formatted(partitions, node.cluster().partitions()));
        }
        if (!installation.path("secret").asText().equals(node.secret().fingerprint())) {
            throw new IOException(
                    "these topics belong to an installation with another secret; give every node the same --secret-file");
        }
    }

    private void follow(Worker running) {
        String version = node.engine().vocabulary().version();
        Set<String> reported = Set.of();
        for (long beat = 0; running.isRunning(); beat++) {
            JsonNode sent = heartbeat();
            write(self, sent);
            lastBeat = System.nanoTime();
            Instant next = Instant.now().plus(HEARTBEAT);
            if (beat % 6 == 0) {
                reported = Set.of();
                dropLapsedMarks();
            }
            while (running.isRunning()
                    && Instant.now().isBefore(next)
                    && sent.path("services").equals(description.path("services"))) {
                poll();
                Set<String> others = otherVocabularies();
                if (!others.isEmpty() && !others.equals(reported)) {
                    LOG.error(
                            "VOCABULARIES DIFFER: this instance uses {}, others use {}. A verdict now depends on which one gives it."
                                    + " Give all the same --vocabulary, then run 'licet recheck'.",
                            version,
                            others);
                }
                reported = others;
            }
        }
        write(self, null);
    }

    private void catchUp() {
        node.cluster().readToEnd(consumer, this::remember);
    }

    private void poll() {
        consumer.poll(Duration.ofMillis(200)).forEach(this::remember);
    }

    private void remember(ConsumerRecord<byte[], byte[]> record) {
        String key = new String(record.key(), UTF_8);
        if (record.value() == null) {
            facts.remove(key);
        } else if (key.startsWith(ERASURE) && Change.read(record.value()) instanceof Change.Erasure erasure) {
            node.erasures().add(erasure);
        } else if (!VocabularyArchive.isChunk(key)) {
            try {
                facts.put(key, Json.parseOwn(record.value()));
            } catch (Refusal e) {
                LOG.warn("Offset {} of {} is not Licet's", record.offset(), record.topic());
            }
        }
    }

    static ObjectNode fact() {
        return Json.object().put("format", FORMAT);
    }

    private void write(String key, @Nullable JsonNode fact) {
        Outbox outbox = node.cluster().outbox();
        outbox.add(new ProducerRecord<>(
                node.cluster().name(Topic.REGISTRY), key.getBytes(UTF_8), fact == null ? null : Json.bytes(fact)));
        outbox.awaitStored();
    }

    @Override
    public void close() {
        worker.close();
        consumer.close();
    }
}
