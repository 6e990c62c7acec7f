package licet.runtime.http;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.failure.Deadline;
import licet.runtime.failure.Unavailable;
import org.jspecify.annotations.Nullable;

/** Decides whether a request is taken on now, and knows which are in flight. One that is turned away has no effect. */
public final class Gate {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final long BODY_BYTES = Math.min(HEAP / 16, 1 << 30) * 3 / 2;

    /** A large body counts as at least so much, since it also holds a thread. */
    private static final long LEAST_BODY_BYTES = BODY_BYTES / 64;

    private static final int READS = (int) Math.max(4, Math.min(HEAP >> 26, 32));
    private static final String LONG_READS = "exports, audiences and SPARQL queries";

    private final @Nullable RateLimit rateLimit;
    private final BooleanSupplier kafkaAnswers;
    private final AtomicInteger inFlight = new AtomicInteger();

    /** In bytes. Parsed, a body takes several times its size. */
    private final Capacity bodies = new Capacity("large requests", BODY_BYTES, BODY_BYTES, PATIENCE);

    private final Capacity reads = new Capacity(LONG_READS, READS, READS, PATIENCE);

    /** Divides the part of {@link #reads} that the subjects have together. */
    private final Capacity subjectsReads = new Capacity(LONG_READS, READS * 2L / 3, READS < 8 ? 1 : 2, PATIENCE);

    private volatile boolean stopping;

    /** A {@code rateLimit} of 0 is none. */
    public Gate(int rateLimit, BooleanSupplier kafkaAnswers) {
        this.rateLimit = rateLimit == 0 ? null : new RateLimit(rateLimit);
        this.kafkaAnswers = kafkaAnswers;
    }

    /** A route's handler, which runs only if the request is admitted. */
    Routes.Handler around(Route route, Routes.Handler handler) {
        boolean get = route.method().equals("GET");
        return call -> {
            Caller caller = call.caller();
            if (!call.request().isBeforeStop()) {
                throw new Unavailable("this instance is stopping; nothing of this request was done");
            }
            admit(caller, route.needsKafka());
            // Anybody may be a subject, or several, so all subjects together count as one caller.
            boolean subject = caller.role() == Role.SUBJECT;
            Object party = subject ? Role.SUBJECT : caller;
            Capacity.Work work = () -> handler.handle(call);
            long bytes = get ? 0 : call.request().weight();
            if (route.isLong() && subject) {
                subjectsReads.within(caller, 1, () -> reads.within(party, 1, work));
            } else if (route.isLong()) {
                reads.within(party, 1, work);
            } else if (bytes > PacedRequest.SMALL_BODY_BYTES) {
                bodies.within(party, Math.max(bytes, LEAST_BODY_BYTES), work);
            } else {
                work.run();
            }
        };
    }

    /** Counts a request as in flight until {@link #leave}, unless the process is stopping. Returns whether it did. */
    boolean enter() {
        inFlight.incrementAndGet();
        if (stopping) {
            leave();
            return false;
        }
        return true;
    }

    void leave() {
        inFlight.decrementAndGet();
    }

    private void admit(Caller caller, boolean needsKafka) {
        if (rateLimit != null) {
            rateLimit.take(caller, System.nanoTime());
        }
        // Left to time out one by one, such requests would soon hold every thread.
        if (needsKafka && !kafkaAnswers.getAsBoolean()) {
            throw new Unavailable("Kafka does not answer; nothing of this request was done");
        }
    }

    public boolean isStopping() {
        return stopping;
    }

    /** Admits no more, and waits for the requests in flight. Returns how many are left. */
    public int drain(Duration limit) {
        stopping = true;
        Deadline deadline = Deadline.in(limit);
        while (inFlight.get() > 0 && !deadline.hasPassed()) {
            LockSupport.parkNanos(5_000_000);
        }
        return inFlight.get();
    }
}
