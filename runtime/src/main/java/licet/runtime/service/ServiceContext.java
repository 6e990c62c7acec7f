package licet.runtime.service;

import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import licet.formats.input.InputOptions;
import licet.policy.Engine;
import licet.runtime.auth.Secret;
import licet.runtime.consentlog.Change;
import licet.runtime.consentlog.Erasures;
import licet.runtime.kafka.Cluster;

/**
 * What the services of one process share.
 *
 * @param data this process's folder for what it keeps on disk
 * @param reading the installation's defaults for the parameters of {@link licet.formats.input.InputOptions}
 */
public record ServiceContext(
        Path data,
        Cluster cluster,
        Secret secret,
        Erasures erasures,
        Engine engine,
        Map<String, String> reading,
        MeterRegistry metrics,
        Clock clock) {
    /** The erasures whose period has not ended. */
    public List<Change.Erasure> recentErasures() {
        return erasures.since(clock.millis() - erasures.period().toMillis());
    }

    /** What precedes a subject's ID in RDF. */
    public String subjectPrefix() {
        return new InputOptions(InputOptions.Content.EVENTS, null, reading).subjectPrefix();
    }
}
