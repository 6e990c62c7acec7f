package licet.runtime.worker;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import licet.runtime.failure.NewerFormat;
import licet.runtime.failure.Unavailable;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread that runs a job until it is closed. A job that throws is started afresh after a pause, so it must be able
 * to take up its work from what it last committed.
 */
public final class Worker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    /** Runs for as long as {@link Worker#isRunning()}. */
    @FunctionalInterface
    public interface Job {
        void run(Worker worker) throws IOException;
    }

    private static final Set<Worker> DEAD = ConcurrentHashMap.newKeySet();

    private final Thread thread;
    private final CountDownLatch closed = new CountDownLatch(1);

    public Worker(String name, Job job) {
        thread = new Thread(() -> live(job), name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, e) -> LOG.error("{} has stopped", name, e));
    }

    /** The names of this process's workers that have ended without being closed. Only a restart brings them back. */
    public static List<String> dead() {
        return DEAD.stream()
                .filter(Worker::isRunning)
                .map(worker -> worker.thread.getName())
                .sorted()
                .toList();
    }

    public void start() {
        thread.start();
    }

    public boolean isRunning() {
        return closed.getCount() > 0;
    }

    public boolean isAlive() {
        return thread.getState() != Thread.State.TERMINATED;
    }

    /** Sleeps, but not past closing. Returns {@link #isRunning()}. */
    public boolean pause(Duration time) {
        try {
            return !closed.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Unavailable.interrupted(e);
        }
    }

    private void live(Job job) {
        try {
            repeat(job);
        } finally {
            if (isRunning()) {
                DEAD.add(this);
            }
        }
    }

    private void repeat(Job job) {
        Duration pause = Duration.ofMillis(200);
        while (isRunning()) {
            try {
                job.run(this);
            } catch (NewerFormat e) {
                LOG.error("{} has stopped: {}", thread.getName(), e.getMessage());
                return;
            } catch (IOException | RuntimeException e) {
                if (isRunning()) {
                    report(e);
                    pause(pause);
                    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
                }
            }
        }
    }

    private void report(Exception e) {
        if (e instanceof Unavailable || e instanceof KafkaException || e instanceof IOException) {
            LOG.warn("{} will try again: {}", thread.getName(), e.getMessage());
        } else {
            LOG.error("{} failed, and will try again", thread.getName(), e);
        }
    }

    /** Closes it without waiting, for a job that changes nothing and may be waiting for a server that is away. */
    public void abandon() {
        closed.countDown();
    }

    /** Lets the job finish its step, and interrupts it if that takes long. */
    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join(5_000);
            thread.interrupt();
            thread.join(10_000);
            DEAD.remove(this);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
