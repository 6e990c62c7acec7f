package licet.runtime.intake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.EventJson;
import licet.policy.json.PlainJson;
import licet.policy.model.Event;

/** Validates events and sends them on. Those that are written plainly are read without a tree. */
public final class EventHandler implements RecordHandler {
    /** Sends on an event that is acceptable in itself. */
    @FunctionalInterface
    public interface Destination {
        /**
         * Throws a {@link Refusal}, having sent nothing, if it cannot take the event.
         *
         * @param json gives the event with its time, and with its terms spelled in full
         */
        void accept(Event event, Supplier<byte[]> json, Arrival arrival, Consumer<String> warn);
    }

    private final Engine engine;
    private final Destination destination;

    public EventHandler(Engine engine, Destination destination) {
        this.engine = engine;
        this.destination = destination;
    }

    @Override
    public void handle(JsonNode record, Arrival arrival, Consumer<String> warn) {
        Event event = engine.event(record, arrival, warn);
        destination.accept(event, () -> EventJson.write(event), arrival, warn);
    }

    @Override
    public boolean handlePlain(byte[] bytes, int from, int to, Arrival arrival, Consumer<String> warn) {
        PlainJson.Read read = PlainJson.read(bytes, from, to, arrival.at());
        if (read != null) {
            engine.admit(read.event(), warn);
            destination.accept(
                    read.event(),
                    () -> read.inFull() ? Arrays.copyOfRange(bytes, from, to) : EventJson.write(read.event()),
                    arrival,
                    warn);
        }
        return read != null;
    }
}
