package licet.runtime.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Small records that a service keeps in the registry, where every process and every backup has them. No subject's data belongs here. */
public interface SharedFacts {
    /** By name, the facts of a kind that are not {@linkplain Fact#isRoutine routine}. They must not be changed. */
    Map<String, JsonNode> all(Fact kind);

    /** Null if there is no such fact, or if it is routine. */
    @Nullable
    JsonNode get(Fact.Key key);

    /** Whether there is such a fact, routine or not. */
    boolean has(Fact.Key key);

    /** The facts of a kind that have some names, routine or not. This reads the whole topic. */
    Map<String, JsonNode> read(Fact kind, Predicate<String> named);

    /** Stores a fact, or removes it. This process knows that on return, and the others a moment later. */
    void put(Fact.Key key, @Nullable ObjectNode fact);

    /** Stores many facts, and waits for Kafka only once. */
    void putAll(Map<Fact.Key, ObjectNode> facts);
}
