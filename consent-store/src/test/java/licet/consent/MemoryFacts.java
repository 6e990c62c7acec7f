package licet.consent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import licet.runtime.registry.Fact;
import licet.runtime.registry.SharedFacts;

/** A registry without Kafka. */
public final class MemoryFacts implements SharedFacts {
    private final Map<Fact.Key, JsonNode> registry = new HashMap<>();

    @Override
    public Map<String, JsonNode> all(Fact kind) {
        throw new UnsupportedOperationException();
    }

    @Override
    public JsonNode get(Fact.Key key) {
        return registry.get(key);
    }

    @Override
    public boolean has(Fact.Key key) {
        return registry.containsKey(key);
    }

    @Override
    public Map<String, JsonNode> read(Fact kind, Predicate<String> named) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void put(Fact.Key key, ObjectNode fact) {
        registry.put(key, fact);
    }

    @Override
    public void putAll(Map<Fact.Key, ObjectNode> facts) {
        registry.putAll(facts);
    }
}
