package licet.benchmarks.stc;

import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import licet.benchmarks.Pace;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/** Times a sample of events until a search finds them. It looks ten times a second, so a time is up to 0.1 s too long. */
final class Probe {
    private static final long GAP_NANOS = 50_000_000;
    private static final int MOST_ASKED = 200;

    private record Sample(String identity, long due) {}

    final Histogram micros = new SynchronizedHistogram(3);
    private final ResultIndex index;
    private final Queue<Sample> pending = new ConcurrentLinkedQueue<>();
    private final AtomicLong taken = new AtomicLong();
    private long lastTaken = System.nanoTime() - GAP_NANOS;

    Probe(ResultIndex index) {
        this.index = index;
    }

    /** From one thread: a result, and when its event was to be sent. */
    void offer(String result, long due, long now) {
        if (now - lastTaken >= GAP_NANOS) {
            lastTaken = now;
            pending.add(new Sample(Verdicts.member(result, "\"identity\":\""), due));
            taken.incrementAndGet();
        }
    }

    /** The age of the oldest sample that has not been found. */
    double secondsBehind() {
        Sample oldest = pending.peek();
        return oldest == null ? 0 : (System.nanoTime() - oldest.due) / 1e9;
    }

    /** The number of samples so far, found or not. */
    long taken() {
        return taken.get();
    }

    void look() throws IOException {
        List<Sample> asked = pending.stream().limit(MOST_ASKED).toList();
        if (!asked.isEmpty()) {
            Set<String> found =
                    Set.copyOf(index.find(asked.stream().map(Sample::identity).toList()));
            long now = System.nanoTime();
            for (Sample sample : asked) {
                if (found.contains(sample.identity)) {
                    micros.recordValue((now - sample.due) / 1_000);
                    pending.remove(sample);
                }
            }
        }
        Pace.sleep(100);
    }
}
