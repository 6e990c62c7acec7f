package licet.runtime.intake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;
import licet.formats.input.InputOptions;
import licet.policy.json.Arrival;
import org.jspecify.annotations.Nullable;

/**
 * Reads and validates one kind of record. Plainly written JSON is read straight from its bytes, which is several times as
 * fast. Both ways give the same record, so a {@link RecordHandler} never knows which was taken.
 */
public interface RecordParser<T> {
    InputOptions.Content content();

    /** Throws a {@code Refusal} if the record is not acceptable. */
    T parse(JsonNode record, Arrival arrival, Consumer<String> warn);

    /** The same from a range of bytes; null if they are not plain enough. */
    @Nullable
    T parsePlain(byte[] bytes, int from, int to, Arrival arrival, Consumer<String> warn);
}
