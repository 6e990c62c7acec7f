package licet.runtime.intake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import licet.formats.input.InputOptions;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.EventJson;
import licet.policy.json.PlainJson;
import licet.policy.model.Event;
import org.jspecify.annotations.Nullable;

/** Reads and validates events. */
public final class EventParser implements RecordParser<EventParser.Parsed> {
    /**
     * An acceptable event.
     *
     * @param json gives it with its time, and with its terms spelled in full, for as long as it is being handled
     */
    public record Parsed(Event event, Supplier<byte[]> json) {}

    private final Engine engine;

    public EventParser(Engine engine) {
        this.engine = engine;
    }

    @Override
    public InputOptions.Content content() {
        return InputOptions.Content.EVENTS;
    }

    @Override
    public Parsed parse(JsonNode record, Arrival arrival, Consumer<String> warn) {
        Event event = engine.event(record, arrival, warn);
        return new Parsed(event, () -> EventJson.write(event));
    }

    @Override
    public @Nullable Parsed parsePlain(byte[] bytes, int from, int to, Arrival arrival, Consumer<String> warn) {
        PlainJson.Read read = PlainJson.read(bytes, from, to, arrival.at());
        if (read == null) {
            return null;
        }
        engine.admit(read.event(), warn);
        return new Parsed(
                read.event(),
                () -> read.inFull() ? Arrays.copyOfRange(bytes, from, to) : EventJson.write(read.event()));
    }
}
