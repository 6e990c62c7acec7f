package licet.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import licet.policy.compiled.PolicyCompiler;
import licet.policy.json.Arrival;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.json.Wording;
import licet.policy.model.Event;
import licet.policy.model.Version;
import licet.policy.reasoner.Reasoner;
import licet.policy.verdict.Admission;
import licet.policy.verdict.Judge;
import licet.policy.verdict.Result;
import licet.policy.vocabulary.Vocabulary;

/** A vocabulary and a reasoner, with everything that is built on the two. Safe to share between threads. */
public final class Engine implements AutoCloseable {
    public static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(10);

    private final PolicyCompiler compiler;
    private final Reasoner reasoner;
    private final Judge judge;
    private final Admission admission;
    private final Wording wording;

    /** Takes ownership of the reasoner. */
    public Engine(Vocabulary vocabulary, Reasoner reasoner) {
        this.reasoner = reasoner;
        compiler = new PolicyCompiler(vocabulary);
        judge = new Judge(compiler, reasoner);
        admission = new Admission(compiler, reasoner);
        wording = new Wording(vocabulary);
    }

    /** The built-in vocabulary, with {@code compiled} or {@code hermit}. */
    public static Engine builtIn(String reasoner) {
        Vocabulary vocabulary = Vocabulary.load(List.of());
        return new Engine(vocabulary, Reasoner.named(reasoner, List.of(), vocabulary, DEFAULT_TIME_LIMIT));
    }

    public Vocabulary vocabulary() {
        return compiler.vocabulary();
    }

    public PolicyCompiler compiler() {
        return compiler;
    }

    public Reasoner reasoner() {
        return reasoner;
    }

    public Judge judge() {
        return judge;
    }

    /**
     * Reads and validates an event.
     *
     * @throws Refusal if it is not acceptable
     */
    public Event event(JsonNode record, Arrival arrival, Consumer<String> warn) {
        Event event = EventJson.read(record, arrival, warn);
        admission.admit(event, warn);
        return event;
    }

    /** Warns of what the vocabulary lacks in an event that has been read. */
    public void admit(Event event, Consumer<String> warn) {
        admission.admit(event, warn);
    }

    /**
     * Reads and validates a consent or an application's policy.
     *
     * @throws Refusal if it is not acceptable
     */
    public Version version(Version.Kind kind, JsonNode record, Arrival arrival, Consumer<String> warn) {
        Version version = VersionJson.read(kind, record, arrival, warn);
        admission.admit(version, warn);
        return version;
    }

    /**
     * Validates a version that has been read.
     *
     * @throws Refusal if it is not acceptable
     */
    public void admit(Version version, Consumer<String> warn) {
        admission.admit(version, warn);
    }

    /** A result as people read it: with its explanation in words. */
    public ObjectNode show(Result result) {
        return (ObjectNode) Json.parseOwn(showAsJson(result));
    }

    /** Adds the words to a stored result. */
    public ObjectNode show(JsonNode stored) {
        return wording.explain(stored);
    }

    /** The bytes of {@link #show(Result)}. */
    public byte[] showAsJson(Result result) {
        return wording.explain(result);
    }

    @Override
    public void close() {
        reasoner.close();
    }
}
