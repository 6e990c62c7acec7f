package licet.runtime.intake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.PlainJson;
import licet.policy.model.Event;

/** Validates events and sends them on. Those that are written plainly are read without a tree. */
public final class EventHandler implements RecordHandler {
    /** Sends on an event that is acceptable in itself. */
    @FunctionalInterface
    public interface Destination {
        /** Throws a {@link Refusal}, having sent nothing, if it cannot take the event. */
        void accept(Event event, Arrival arrival, Consumer<String> warn);
    }

    private final Engine engine;
    private final Destination destination;

    public EventHandler(Engine engine, Destination destination) {
        this.engine = engine;
        this.destination = destination;
    }

    @Override
    public void handle(JsonNode record, Arrival arrival, Consumer<String> warn) {
        destination.accept(engine.event(record, arrival, warn), arrival, warn);
    }

    @Override
    public boolean handlePlain(byte[] bytes, int from, int to, Arrival arrival, Consumer<String> warn) {
        Event event = PlainJson.event(bytes, from, to, arrival.at());
        if (event != null) {
            engine.admit(event, warn);
            destination.accept(event, arrival, warn);
        }
        return event != null;
    }
}
