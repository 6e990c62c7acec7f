package licet.benchmarks.stc;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** Tells the user what is going on, in plain lines. */
final class Progress {
    private static final Duration GAP = Duration.ofSeconds(10);

    private final PrintWriter err;
    private final long start = System.nanoTime();
    private volatile String job = "";
    private volatile long lastLine = start;

    Progress(PrintWriter err) {
        this.err = err;
    }

    void begin(Job next, int number, int count) {
        job = next.name() + " (" + number + "/" + count + "): ";
        say(next.describe());
    }

    void say(String line) {
        lastLine = System.nanoTime();
        long seconds = (lastLine - start) / 1_000_000_000;
        err.printf(Locale.ROOT, "[%d:%02d] %s%s%n", seconds / 60, seconds % 60, job, line);
        err.flush();
    }

    /** May be called often: it speaks only after a silence. */
    void tick(String what, long done, long goal) {
        if (System.nanoTime() - lastLine > GAP.toNanos()) {
            say(what + ": " + Words.number(done) + " of " + Words.number(goal));
        }
    }
}
