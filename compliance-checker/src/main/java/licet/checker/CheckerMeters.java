package licet.checker;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import licet.policy.reasoner.Reasoner;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;

/** The checker's counters, looked up once. */
public final class CheckerMeters {
    final Counter revisions;
    final Counter rerouted;
    final Counter refused;

    final AtomicLong deferred = new AtomicLong();
    private final Counter compiled;
    private final Counter other;
    private final Timer latency;
    private volatile long lastTimed;
    private final Map<Reason, Counter> verdicts = new EnumMap<>(Reason.class);

    CheckerMeters(MeterRegistry metrics) {
        for (Reason reason : Reason.values()) {
            verdicts.put(reason, metrics.counter("licet.verdicts", "reason", reason.key()));
        }
        Gauge.builder("licet.checker.deferred", deferred::get)
                .description("Events and rechecks that wait for a slow verdict")
                .register(metrics);
        revisions = metrics.counter("licet.revisions");
        rerouted = metrics.counter("licet.checker.rerouted");
        refused = metrics.counter("licet.records", "kind", "events", "source", "policy-log", "outcome", "refused");
        compiled = metrics.counter("licet.reasoner.decisions", "reasoner", "compiled");
        other = metrics.counter("licet.reasoner.decisions", "reasoner", "other");
        latency = Timer.builder("licet.verdict.latency")
                .description(
                        "From an event's arrival on the checker's topic to its verdict, for at most one event a millisecond")
                .serviceLevelObjectives(
                        LongStream.of(1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 5_000, 15_000, 60_000, 600_000)
                                .mapToObj(Duration::ofMillis)
                                .toArray(Duration[]::new))
                .register(metrics);
    }

    void count(Result result, long arrivedAt) {
        requireNonNull(verdicts.get(result.reason())).increment();
        (result.reasoner().equals(Reasoner.COMPILED) ? compiled : other).increment();
        if (result.checkedAt() != lastTimed) {
            lastTimed = result.checkedAt();
            latency.record(Duration.ofMillis(Math.max(0, result.checkedAt() - arrivedAt)));
        }
    }
}
