package licet.transparency.query;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.http.Problem;

/**
 * Bounds the threads that wait for Elasticsearch, and the memory that large pages take. Both are shared with checks before
 * use, which must go on however slow Elasticsearch is, and whatever one caller asks for.
 */
final class QueryCapacity {
    static final int MAX_QUERIES = 64;
    static final int MAX_PER_SUBJECT = 16;

    /** Read, parsed and written, a large page takes many times its few megabytes. */
    private static final long HEAP_PER_LARGE_PAGE = 128L << 20;

    private final int largePages;
    private final Duration patience;
    private final List<Caller> querying = new ArrayList<>();
    private final List<Caller> large = new ArrayList<>();

    QueryCapacity(long heap, Duration patience) {
        largePages = (int) Math.max(2, heap / HEAP_PER_LARGE_PAGE);
        this.patience = patience;
    }

    /** One query's part of the capacity. */
    final class Ticket implements AutoCloseable {
        private final Caller caller;
        private boolean isLarge;

        private Ticket(Caller caller) {
            this.caller = caller;
        }

        /** Waits for room for a large page. A subject has one at a time, and no caller more than half of them. */
        void enlarge() {
            int share = caller.role() == Role.SUBJECT ? 1 : largePages / 2;
            Deadline deadline = Deadline.in(patience);
            synchronized (QueryCapacity.this) {
                while (large.size() >= largePages || Collections.frequency(large, caller) >= share) {
                    if (deadline.hasPassed()) {
                        throw new Unavailable("this instance is busy with other large pages; try again");
                    }
                    try {
                        TimeUnit.NANOSECONDS.timedWait(
                                QueryCapacity.this, deadline.left().toNanos());
                    } catch (InterruptedException e) {
                        throw Unavailable.interrupted(e);
                    }
                }
                large.add(caller);
                isLarge = true;
            }
        }

        boolean isLarge() {
            return isLarge;
        }

        @Override
        public void close() {
            synchronized (QueryCapacity.this) {
                querying.remove(caller);
                if (isLarge) {
                    large.remove(caller);
                    QueryCapacity.this.notifyAll();
                }
            }
        }
    }

    /** Admits a query, or refuses it at once. */
    synchronized Ticket admit(Caller caller) {
        if (caller.role() == Role.SUBJECT && Collections.frequency(querying, caller) >= MAX_PER_SUBJECT) {
            throw new Problem(429, "a subject can have at most " + MAX_PER_SUBJECT + " queries under way");
        }
        if (querying.size() >= MAX_QUERIES) {
            throw new Unavailable("this instance has " + MAX_QUERIES + " queries under way, which is its limit");
        }
        querying.add(caller);
        return new Ticket(caller);
    }
}
