package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.Pacing;
import licet.benchmarks.harness.PlatformLoad;
import licet.generator.MicroWorkload;

/** Compares how two builds answer many requests at once: checks before use, and erasures. */
record RequestComparison(Rivals rivals, Subtask subtask) {
    private static final int ERASING_TURNS = 3;
    private static final int ERASURES_AT_ONCE = 64;

    void checks() throws IOException {
        Map<TaskMeasurements, OpenLoopRequests.NumberedRequest> checks = new HashMap<>();
        for (TaskMeasurements side : rivals.both()) {
            checks.put(side, side.warmCheck());
        }
        Duration turn = subtask.duration().dividedBy(RateComparison.TURNS);
        Map<TaskMeasurements, Integer> turns = new HashMap<>();
        Rivals.Medians times = rivals.inTurns("ms", RateComparison.TURNS, side -> {
            OutcomeBuilder part = new OutcomeBuilder();
            side.timeChecks(requireNonNull(checks.get(side)), turn, part);
            int number = turns.merge(side, 1, Integer::sum);
            rivals.findings().include((side.equals(rivals.own()) ? "turn " : "the baseline's turn ") + number, part);
            return part.get("check p99");
        });
        rivals.figures("check p99", times, "ms");
    }

    /** The turns together erase half of the subjects. Each lasts until its last receipt. */
    void erasures() throws IOException {
        int users = subtask.load().users();
        int each = Math.max(1, users / 2 / ERASING_TURNS);
        long eventsOfOne = Math.max(1, subtask.load().events() / users);
        Map<TaskMeasurements, Integer> erased = new HashMap<>();
        for (TaskMeasurements side : rivals.both()) {
            PlatformLoad load = side.platformLoad();
            load.send(0, users, eventsOfOne * users);
        }
        Rivals.Medians rates = rivals.inTurns("erasures/s", ERASING_TURNS, side -> {
            int end = erased.merge(side, each, Integer::sum);
            HttpEndpoint api = side.licet.api();
            AtomicInteger next = new AtomicInteger(end - each);
            long start = System.nanoTime();
            BackgroundWork.several(ERASURES_AT_ONCE, () -> {
                for (int subject = next.getAndIncrement(); subject < end; subject = next.getAndIncrement()) {
                    api.json("DELETE", "/v1/subjects/" + MicroWorkload.subject(subject), "");
                }
            });
            double rate = each / Pacing.secondsSince(start);
            long left = api.json("/v1/stats").path("events").asLong();
            if (left != eventsOfOne * (users - end)) {
                throw new IOException(left + " results are left after " + end + " erasures");
            }
            return rate;
        });
        rivals.figures("erasures", rates, "a second");
    }
}
