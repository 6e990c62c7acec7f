package licet.runtime.intake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;
import licet.policy.json.Arrival;

/** Validates one record and sends it on. */
@FunctionalInterface
public interface RecordHandler {
    /** Throws a {@link Refusal}, having sent nothing, if the record is not acceptable. */
    void handle(JsonNode record, Arrival arrival, Consumer<String> warn);

    /** Does the same from a record's bytes if it can, and returns whether it did. */
    default boolean handlePlain(byte[] bytes, int from, int to, Arrival arrival, Consumer<String> warn) {
        return false;
    }
}
