package licet.runtime.http;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import licet.runtime.failure.Unavailable;

/** A semaphore that heavy requests share. A request that cannot acquire its part in time is answered with 503. */
final class Capacity {
    /** So that those who wait never hold all of the server's threads. */
    private static final int MAX_WAITING = 32;

    /** A request's work. */
    interface Work {
        void run() throws IOException;
    }

    private final String users;
    private final int size;
    private final Duration patience;
    private final Semaphore free;

    Capacity(String users, int size, Duration patience) {
        this.users = users;
        this.size = size;
        this.patience = patience;
        free = new Semaphore(size, true);
    }

    /** Does the work within a share, which is cut to half the room so that no one request shuts all others out. */
    void within(long wanted, Work work) throws IOException {
        int share = (int) Math.min(wanted, size / 2);
        try {
            if (free.getQueueLength() >= MAX_WAITING
                    || !free.tryAcquire(share, patience.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new Unavailable(
                        "this instance is busy with other " + users + "; nothing of this request was done");
            }
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
        try {
            work.run();
        } finally {
            free.release(share);
        }
    }
}
