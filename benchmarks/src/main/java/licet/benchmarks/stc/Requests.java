package licet.benchmarks.stc;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import licet.benchmarks.Pace;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/** Sends requests on a schedule that no answer delays, and times each from when it was due. */
final class Requests {
    /** The request of a number. */
    interface Request {
        void send(long turn) throws IOException;
    }

    private static final int CONNECTIONS = 32;

    /** Requests that could not even be sent by so long after the end are given up. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Histogram micros = new SynchronizedHistogram(3);
    private final AtomicLong turnedAway = new AtomicLong();
    private final double rate;
    private final Duration duration;
    private final long count;
    private double seconds;

    Requests(double rate, Duration duration) {
        this.rate = rate;
        this.duration = duration;
        count = Math.max(1, (long) (rate * duration.toMillis() / 1e3));
    }

    void run(Request request) throws IOException {
        long start = System.nanoTime();
        long limit = duration.plus(GRACE).toNanos();
        AtomicLong turns = new AtomicLong();
        Background.several(CONNECTIONS, () -> {
            for (long turn = turns.getAndIncrement();
                    turn < count && System.nanoTime() - start < limit;
                    turn = turns.getAndIncrement()) {
                long due = start + (long) (turn * 1e9 / rate);
                Pace.until(due);
                try {
                    request.send(turn);
                    micros.recordValue((System.nanoTime() - due) / 1_000);
                } catch (Http.Busy e) {
                    turnedAway.incrementAndGet();
                }
            }
        });
        seconds = Math.max(count / rate, (System.nanoTime() - start) / 1e9);
    }

    void report(String name, Findings findings) {
        findings.times(name, micros);
        findings.figure(name + " rate", micros.getTotalCount() / seconds, "queries/s");
        if (micros.getTotalCount() < count) {
            findings.notSustained(Words.number(micros.getTotalCount()) + " of " + Words.number(count) + " requests ("
                    + name + ") were answered in time, and " + Words.number(turnedAway.get()) + " turned away");
        }
    }
}
