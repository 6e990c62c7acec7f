package licet.benchmarks.stc;

import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import licet.benchmarks.harness.Pacing;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/**
 * Measures how long a sample of events takes to become searchable. It searches ten times a second, so each time may be
 * up to 0.1 s too long.
 */
final class SearchableProbe {
    private static final long GAP_NANOS = 50_000_000;
    private static final int MOST_ASKED = 200;

    private record PendingEvent(String identity, long due) {}

    final Histogram micros = new SynchronizedHistogram(3);
    private final MeasuredIndex index;
    private final Queue<PendingEvent> pending = new ConcurrentLinkedQueue<>();
    private final AtomicLong taken = new AtomicLong();
    private long lastTaken = System.nanoTime() - GAP_NANOS;

    SearchableProbe(MeasuredIndex index) {
        this.index = index;
    }

    /** Offers a result for the sample. {@code due} is when its event was to be sent. Only one thread may call this. */
    void offer(String result, long due, long now) {
        if (now - lastTaken >= GAP_NANOS) {
            lastTaken = now;
            pending.add(new PendingEvent(VerdictVerifier.member(result, "\"identity\":\""), due));
            taken.incrementAndGet();
        }
    }

    /** The age of the oldest sample that has not been found. */
    double secondsBehind() {
        PendingEvent oldest = pending.peek();
        return oldest == null ? 0 : (System.nanoTime() - oldest.due) / 1e9;
    }

    /** The number of samples so far, found or not. */
    long taken() {
        return taken.get();
    }

    void look() throws IOException {
        List<PendingEvent> asked = pending.stream().limit(MOST_ASKED).toList();
        if (!asked.isEmpty()) {
            Set<String> found = Set.copyOf(
                    index.find(asked.stream().map(PendingEvent::identity).toList()));
            long now = System.nanoTime();
            for (PendingEvent sample : asked) {
                if (found.contains(sample.identity)) {
                    micros.recordValue((now - sample.due) / 1_000);
                    pending.remove(sample);
                }
            }
        }
        Pacing.sleep(100);
    }
}
