package licet.benchmarks.harness;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** Prints what a run is doing, one line at a time, each with the time since the start. */
public final class ProgressLog {
    private static final Duration GAP = Duration.ofSeconds(10);

    private final PrintWriter err;
    private final long start = System.nanoTime();
    private volatile String heading = "";
    private volatile long lastLine = start;

    public ProgressLog(PrintWriter err) {
        this.err = err;
    }

    /** Puts a heading before every following line. */
    public void begin(String heading) {
        this.heading = heading + ": ";
    }

    public void say(String line) {
        lastLine = System.nanoTime();
        long seconds = (lastLine - start) / 1_000_000_000;
        err.printf(Locale.ROOT, "[%d:%02d] %s%s%n", seconds / 60, seconds % 60, heading, line);
        err.flush();
    }

    /** Prints how far some work is, but only if nothing was printed for ten seconds. It may be called often. */
    public void tick(String what, long done, long goal) {
        if (System.nanoTime() - lastLine > GAP.toNanos()) {
            say(what + ": " + NumberText.number(done) + " of " + NumberText.number(goal));
        }
    }
}
