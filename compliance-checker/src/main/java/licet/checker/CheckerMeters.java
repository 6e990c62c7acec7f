package licet.checker;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Map;
import licet.policy.verdict.Reason;

/** The checker's counters, looked up once. */
final class CheckerMeters {
    final Counter revisions;
    final Counter rerouted;
    final Counter refused;
    final Counter cacheMisses;
    private final Map<Reason, Counter> verdicts = new EnumMap<>(Reason.class);

    CheckerMeters(MeterRegistry metrics) {
        for (Reason reason : Reason.values()) {
            verdicts.put(reason, metrics.counter("licet.verdicts", "reason", reason.key()));
        }
        revisions = metrics.counter("licet.revisions");
        rerouted = metrics.counter("licet.checker.rerouted");
        refused = metrics.counter("licet.records", "kind", "events", "source", "policy-log", "outcome", "refused");
        cacheMisses = metrics.counter("licet.checker.cache.misses");
    }

    void count(Reason reason) {
        requireNonNull(verdicts.get(reason)).increment();
    }
}
