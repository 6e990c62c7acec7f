package licet.runtime.intake;

import java.util.function.Consumer;
import licet.policy.json.Arrival;

/** Sends on a record that is acceptable in itself. */
@FunctionalInterface
public interface RecordHandler<T> {
    /** Throws a {@code Refusal}, having sent nothing, if it cannot take the record, or {@link Dropped} if an erasure covers it. */
    void handle(T record, Arrival arrival, Consumer<String> warn);
}
