package licet.subjects;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import licet.runtime.registry.Fact;
import licet.runtime.registry.SharedFacts;
import org.apache.commons.lang3.StringUtils;

/** A registry without Kafka. As the real one does, it gives a routine fact only to those who read the topic. */
public final class MemoryRegistry implements SharedFacts {
    /** Is told of each kind of fact that is about to be read from the topic. */
    public Consumer<Fact> beforeRead = kind -> {};

    private final Map<String, JsonNode> topic = new HashMap<>();

    @Override
    public Map<String, JsonNode> all(Fact kind) {
        return read(kind, name -> get(kind.of(name)) != null);
    }

    @Override
    public JsonNode get(Fact.Key key) {
        JsonNode fact = topic.get(key.text());
        return fact == null || Fact.isRoutine(key.text(), fact) ? null : fact;
    }

    @Override
    public boolean has(Fact.Key key) {
        return topic.containsKey(key.text());
    }

    @Override
    public Map<String, JsonNode> read(Fact kind, Predicate<String> named) {
        beforeRead.accept(kind);
        Map<String, JsonNode> found = new HashMap<>();
        Maps.filterKeys(topic, kind::has).forEach((key, fact) -> found.put(StringUtils.substringAfter(key, "/"), fact));
        return Maps.filterKeys(found, named::test);
    }

    @Override
    public void put(Fact.Key key, ObjectNode fact) {
        topic.compute(key.text(), (same, earlier) -> fact);
    }

    @Override
    public void putAll(Map<Fact.Key, ObjectNode> facts) {
        facts.forEach(this::put);
    }
}
