package licet.runtime.intake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;
import licet.policy.json.Arrival;

/** Validates one record and sends it on. */
@FunctionalInterface
public interface RecordHandler {
    /** Throws a {@link Refusal}, having sent nothing, if the record is not acceptable. */
    void handle(JsonNode record, Arrival arrival, Consumer<String> warn);
}
