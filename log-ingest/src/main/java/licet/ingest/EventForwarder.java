package licet.ingest;

import java.util.function.Consumer;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.model.Event;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.runtime.consentlog.Erasures;
import licet.runtime.intake.EventParser;
import licet.runtime.intake.RecordHandler;

/** Decides what becomes of an event that has been read: it goes to the checker, is dropped, or is refused. */
final class EventForwarder implements RecordHandler<EventParser.Parsed> {
    /** Takes an event for its subject's partition. */
    interface Destination {
        void send(String subject, byte[] event);
    }

    private final Erasures erasures;
    private final Destination destination;

    EventForwarder(Erasures erasures, Destination destination) {
        this.erasures = erasures;
        this.destination = destination;
    }

    @Override
    public void handle(EventParser.Parsed parsed, Arrival arrival, Consumer<String> warn) {
        Event event = parsed.event();
        if (erasures.covers(event.subject(), Math.min(event.timestamp(), arrival.at()))) {
            warn.accept(Erasures.warning());
            return;
        }
        byte[] full = parsed.json().get();
        if (full.length > Limits.RECORD_BYTES) {
            throw new Refusal(
                    "with its terms spelled in full, " + Json.tooLarge().reason());
        }
        destination.send(event.subject(), full);
    }
}
