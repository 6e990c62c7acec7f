package licet.runtime.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import licet.policy.json.Json;

/** Tells the other processes that this one is running, and with what, and reads the same of them. */
public final class Heartbeats {

    static final Duration INTERVAL = Duration.ofSeconds(10);

    /** A process that has not been heard for so long is taken to be down. */
    public static final Duration SILENCE = INTERVAL.multipliedBy(3);

    /** A process of format 2 pauses its ledger while it hears a heartbeat without this. */
    private static final String LEDGER = "ledger";

    private final Registry registry;
    private final String self;
    private final InstantSource clock;
    private final String vocabulary;
    private volatile ObjectNode description = Json.object();
    private volatile JsonNode sent = Json.object();
    private volatile long lastBeat = System.nanoTime();

    Heartbeats(Registry registry, String instance, String vocabulary, InstantSource clock) {
        this.clock = clock;
        this.registry = registry;
        this.vocabulary = vocabulary;
        self = instance;
    }

    /** Sets what the heartbeats say of this process. A change of its {@code services} is sent at once. */
    public void describe(ObjectNode instance) {
        description = instance;
    }

    /** The last heartbeat of every process that has not stopped cleanly. This one's comes first, and is made now. */
    public List<JsonNode> instances() {
        List<JsonNode> instances = new ArrayList<>(List.of(heartbeat()));
        instances.addAll(others().values());
        return instances;
    }

    void send() {
        JsonNode beat = heartbeat();
        registry.write(Fact.INSTANCE.of(self), beat);
        sent = beat;
        lastBeat = System.nanoTime();
    }

    /** Whether the services' readiness has changed since the last heartbeat. */
    boolean isOutdated() {
        return !sent.path("services").equals(description.path("services"));
    }

    /** Whether Kafka has stored one lately. A broker that has lost its peers still answers, but stores nothing. */
    boolean areStored() {
        return System.nanoTime() - lastBeat < SILENCE.toNanos();
    }

    void signOff() {
        registry.write(Fact.INSTANCE.of(self), null);
    }

    /** The versions of the vocabularies, other than this one's, that running processes use. */
    Set<String> otherVocabularies() {
        Set<String> versions = new TreeSet<>();
        running()
                .forEach(beat -> versions.add(beat.getValue().path("vocabulary").asText()));
        versions.remove(vocabulary);
        return versions;
    }

    /** Whether this process is the first, by its ID, of those that run a service. For a moment two may think so. */
    public boolean isFirstWith(String service) {
        return running()
                .noneMatch(beat -> beat.getKey().compareTo(self) < 0
                        && beat.getValue().path("services").has(service));
    }

    private Stream<Map.Entry<String, JsonNode>> running() {
        long recently = clock.millis() - SILENCE.toMillis();
        return others().entrySet().stream()
                .filter(beat -> beat.getValue().path("seenAt").asLong() > recently);
    }

    private Map<String, JsonNode> others() {
        Map<String, JsonNode> beats = registry.all(Fact.INSTANCE);
        beats.remove(self);
        return beats;
    }

    private ObjectNode heartbeat() {
        return Registry.fact()
                .put("vocabulary", vocabulary)
                .put(LEDGER, true)
                .put("seenAt", clock.millis())
                .setAll(description);
    }
}
