package licet.runtime.intake;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import licet.formats.input.InputOptions;
import licet.policy.model.Refusal;
import licet.policy.model.RowLookup;
import licet.runtime.http.Call;
import org.jspecify.annotations.Nullable;

/**
 * The two ways by which a service takes one kind of record: a request's body, and a public topic.
 *
 * @param reading the installation's defaults for the parameters that say how input is read
 */
public record Intake<T>(
        RecordParser<T> parser,
        Map<String, String> reading,
        MeterRegistry metrics,
        @Nullable SavedMappings mappings,
        InstantSource clock) {

    /**
     * The installation's parameters, with those of a saved mapping.
     *
     * @param application whose mapping to use; null for none
     * @param required whether it is a fault if that application has none
     */
    Map<String, String> parameters(@Nullable String application, boolean required) {
        Map<String, String> parameters = new HashMap<>(reading);
        Map<String, String> saved =
                application == null || mappings == null ? null : mappings.of(application, parser.content());
        if (saved != null) {
            parameters.putAll(saved);
        } else if (application != null && required) {
            throw new Refusal(SavedMappings.NAME, "none is saved for the application " + Refusal.quote(application));
        }
        return parameters;
    }

    /** Adds the attributes of a CloudEvent in binary mode, whose headers are given by their names after the prefix. */
    static void addCloudEvent(Map<String, String> parameters, Function<String, @Nullable String> header) {
        for (String name : header.apply("specversion") == null
                ? List.<String>of()
                : List.of("specversion", "id", "source", "type", "time", "traceparent")) {
            parameters.compute(InputOptions.CLOUD_EVENT + name, (key, absent) -> header.apply(name));
        }
    }

    public HttpIntake<T> of(Call call) {
        return of(call, RowLookup.NONE);
    }

    /** The same for records that may be a database's changes. What the request itself adds need not be in {@code rows}. */
    public HttpIntake<T> of(Call call, RowLookup rows) {
        return new HttpIntake<>(call, this, rows);
    }

    public TopicIntake<T> ofTopic() {
        return ofTopic(RowLookup.NONE);
    }

    /** The same for records that may be a database's changes. {@code rows} must know of all the earlier Kafka records. */
    public TopicIntake<T> ofTopic(RowLookup rows) {
        return new TopicIntake<>(this, rows);
    }
}
