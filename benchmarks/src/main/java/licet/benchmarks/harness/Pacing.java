package licet.benchmarks.harness;

import java.util.concurrent.locks.LockSupport;

/** Waiting, for load that keeps to a schedule. */
public final class Pacing {
    private Pacing() {}

    /** Returns once {@link System#nanoTime} has reached a value. */
    public static void until(long nanoTime) {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    public static void sleep(long millis) {
        until(System.nanoTime() + millis * 1_000_000);
    }

    public static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}
