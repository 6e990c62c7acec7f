package licet.benchmarks.stc;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.harness.Pacing;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/** An open-loop load: requests are sent on a schedule that no reply delays, and each is timed from when it was due. */
final class OpenLoopRequests {
    /** Sends the request that has a given number. */
    interface NumberedRequest {
        void send(long turn) throws IOException;
    }

    private static final int CONNECTIONS = 32;

    /** A request that has not been sent this long after the end of the schedule is dropped. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Histogram micros = new SynchronizedHistogram(3);
    private final AtomicLong turnedAway = new AtomicLong();
    private final double rate;
    private final Duration duration;
    private final long count;
    private double seconds;

    OpenLoopRequests(double rate, Duration duration) {
        this.rate = rate;
        this.duration = duration;
        count = Math.max(1, (long) (rate * duration.toMillis() / 1e3));
    }

    void run(NumberedRequest request) throws IOException {
        long start = System.nanoTime();
        long limit = duration.plus(GRACE).toNanos();
        AtomicLong turns = new AtomicLong();
        BackgroundWork.several(CONNECTIONS, () -> {
            for (long turn = turns.getAndIncrement();
                    turn < count && System.nanoTime() - start < limit;
                    turn = turns.getAndIncrement()) {
                long due = start + (long) (turn * 1e9 / rate);
                Pacing.until(due);
                try {
                    request.send(turn);
                    micros.recordValue((System.nanoTime() - due) / 1_000);
                } catch (HttpEndpoint.ServerBusy e) {
                    turnedAway.incrementAndGet();
                }
            }
        });
        seconds = Math.max(count / rate, (System.nanoTime() - start) / 1e9);
    }

    void report(String name, OutcomeBuilder findings) {
        findings.times(name, micros);
        findings.figure(name + " rate", micros.getTotalCount() / seconds, "queries/s");
        if (micros.getTotalCount() < count) {
            findings.notSustained(
                    NumberText.number(micros.getTotalCount()) + " of " + NumberText.number(count) + " requests (" + name
                            + ") were answered in time, and " + NumberText.number(turnedAway.get()) + " turned away");
        }
    }
}
