package licet.consent.replica;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import licet.runtime.consentlog.ConsentEnds;
import licet.runtime.failure.Unavailable;
import licet.runtime.kafka.Cluster;
import licet.runtime.kafka.Offsets;
import licet.runtime.worker.Worker;
import org.jspecify.annotations.Nullable;

/**
 * Lets a request wait until the replica has every write that was acknowledged before the request arrived, whether by
 * some replica's HTTP route or by Kafka on {@code full-policies}.
 *
 * <p>That takes the log's end offsets, fetched after the request arrived. Requests that arrive during one fetch share
 * the next, so the cost per request falls as the load grows.
 */
final class Freshness implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final String BEHIND = "this replica cannot be sure that it has the latest consents";

    private final ConsentEnds ends;
    private final Replica replica;
    private final Worker worker = new Worker("licet-freshness", this::serve);
    private final Semaphore wanted = new Semaphore(0);
    private @Nullable CompletableFuture<Boolean> next;

    Freshness(Cluster cluster, Replica replica) {
        ends = new ConsentEnds(cluster);
        this.replica = replica;
    }

    void start() {
        worker.start();
    }

    boolean isAlive() {
        return worker.isAlive();
    }

    /**
     * Returns once the replica is up to date.
     *
     * @throws Unavailable if that cannot be made sure within seconds
     */
    void await() {
        if (!replica.isCaughtUp()) {
            throw new Unavailable("this replica is still reading the consent log");
        }
        Unavailable.await(join(), PATIENCE, BEHIND);
    }

    private synchronized Future<Boolean> join() {
        if (next == null) {
            next = new CompletableFuture<>();
            wanted.release();
        }
        return next;
    }

    private synchronized CompletableFuture<Boolean> take() {
        CompletableFuture<Boolean> round = requireNonNull(next);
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
        CompletableFuture<Boolean> round = take();
        try {
            catchUp(running, Instant.now().plus(PATIENCE));
            round.complete(true);
        } catch (RuntimeException e) {
            round.completeExceptionally(new Unavailable(BEHIND + ": " + e.getMessage(), e));
        }
    }

    private void catchUp(Worker running, Instant deadline) {
        Offsets target = ends.fetch(pause -> Instant.now().isBefore(deadline) && running.pause(pause));
        if (!replica.awaitApplied(applied -> applied.reach(target), deadline)) {
            throw new Unavailable("it is " + replica.applied().behind(target) + " records behind the log");
        }
    }

    @Override
    public void close() {
        worker.close();
    }
}
