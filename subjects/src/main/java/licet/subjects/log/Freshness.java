package licet.subjects.log;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import licet.runtime.consentlog.ConsentEnds;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import licet.runtime.worker.Worker;
import org.jspecify.annotations.Nullable;

/**
 * Lets a caller wait until the store has every write that was acknowledged before the call, whether by
 * some instance's HTTP route or by Kafka on {@code full-policies}.
 *
 * <p>That takes the log's end offsets, fetched after the request arrived. Requests that arrive during one fetch share
 * the next, so the cost per request falls as the load grows.
 */
final class Freshness implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration RETRY = Duration.ofMillis(100);
    private static final String BEHIND = "this process cannot be sure that it has the latest consents";

    /** After a fetch that at least so many requests shared, the next waits a moment. Fetches back to back take half a core, here and in the broker. */
    private static final int CROWD = 4;

    private static final Duration AFTER_CROWD = Duration.ofMillis(1);

    private final ConsentEnds ends;
    private final LogFollower follower;
    private final Worker worker = new Worker("licet-freshness", this::serve);
    private final Semaphore wanted = new Semaphore(0);
    private @Nullable CompletableFuture<Set<String>> next;
    private final AtomicInteger joined = new AtomicInteger();

    Freshness(ConsentEnds ends, LogFollower follower) {
        this.ends = ends;
        this.follower = follower;
    }

    void start() {
        worker.start();
    }

    boolean isAlive() {
        return worker.isAlive();
    }

    /**
     * Returns once the store is up to date, except for some waiting subjects whom the caller can do without.
     *
     * @throws Unavailable if that cannot be made sure within seconds
     */
    Set<String> await(Predicate<Set<String>> tolerable) {

        Deadline deadline = Deadline.in(PATIENCE);
        while (true) {
            Set<String> waiting = Unavailable.await(join(), PATIENCE, BEHIND);
            if (tolerable.test(waiting)) {
                return waiting;
            }
            if (deadline.hasPassed()) {
                throw new Unavailable(
                        BEHIND
                                + ": a producer's open transaction on full-policies holds up a record that this request depends on");
            }
            LockSupport.parkNanos(RETRY.toNanos());
        }
    }

    private synchronized Future<Set<String>> join() {
        joined.incrementAndGet();
        if (next == null) {
            next = new CompletableFuture<>();
            wanted.release();
        }
        return next;
    }

    private synchronized CompletableFuture<Set<String>> take() {
        CompletableFuture<Set<String>> round = requireNonNull(next);
        next = null;
        return round;
    }

    private void serve(Worker running) {
        try {
            if (!wanted.tryAcquire(200, TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
        CompletableFuture<Set<String>> round = take();
        boolean crowd = joined.getAndSet(0) >= CROWD;
        try {
            round.complete(catchUp(running, Deadline.in(PATIENCE)));
        } catch (RuntimeException e) {
            round.completeExceptionally(new Unavailable(BEHIND + ": " + e.getMessage(), e));
        }
        if (crowd) {
            LockSupport.parkNanos(AFTER_CROWD.toNanos());
        }
    }

    private Set<String> catchUp(Worker running, Deadline deadline) {
        ConsentEnds.Ends target = ends.fetch(pause -> !deadline.hasPassed() && running.pause(pause));
        follower.require(target.offsets(), deadline);
        return target.waiting();
    }

    @Override
    public void close() {
        worker.close();
    }
}
