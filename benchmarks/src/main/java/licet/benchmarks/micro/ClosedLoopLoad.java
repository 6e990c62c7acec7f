package licet.benchmarks.micro;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.Pacing;

/** A closed-loop load: each connection sends its next request as soon as it has the reply to the last. */
final class ClosedLoopLoad {
    /** Sends the request that has a given number, and reads its reply. */
    interface RoundTrip {
        void send(int number) throws IOException;
    }

    private ClosedLoopLoad() {}

    /** Returns the replies a second. A request that fails makes the run fail. */
    static double run(RoundTrip request, int connections, Duration time) throws IOException {
        AtomicInteger sent = new AtomicInteger();
        long start = System.nanoTime();
        BackgroundWork.several(connections, () -> {
            while (System.nanoTime() - start < time.toNanos()) {
                request.send(sent.getAndIncrement());
            }
        });
        return sent.get() / Pacing.secondsSince(start);
    }
}
