package licet.runtime.intake;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import licet.runtime.http.Call;

/**
 * The two ways by which a service takes one kind of record: a request's body, and a public topic.
 *
 * @param reading the installation's defaults for the parameters that say how input is read
 */
public record Intake<T>(RecordParser<T> parser, Map<String, String> reading, MeterRegistry metrics) {
    public HttpIntake<T> of(Call call) {
        return new HttpIntake<>(call, this);
    }

    public TopicIntake<T> ofTopic() {
        return new TopicIntake<>(this);
    }
}
