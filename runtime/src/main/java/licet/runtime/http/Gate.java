package licet.runtime.http;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import licet.runtime.auth.Caller;
import licet.runtime.failure.Unavailable;
import org.jspecify.annotations.Nullable;

/** Decides whether a request is taken on now, and knows which are in flight. One that is turned away has no effect. */
public final class Gate {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final int SMALL_BODY_BYTES = 64 << 10;
    private static final int UNDECLARED_BODY_BYTES = 8 << 20;

    private final @Nullable RateLimit rateLimit;
    private final BooleanSupplier kafkaAnswers;
    private final AtomicInteger inFlight = new AtomicInteger();

    /** In bytes. Parsed, a body takes several times its size. */
    private final Capacity bodies = new Capacity("large requests", (int) Math.min(HEAP / 16, 1 << 30), PATIENCE);

    private final Capacity reads =
            new Capacity("exports and audiences", (int) Math.max(4, Math.min(HEAP >> 26, 32)), PATIENCE);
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
            inFlight.incrementAndGet();
            try {
                admit(call.caller(), !get);
                long bytes = get ? 0 : call.declaredLength().orElse(UNDECLARED_BODY_BYTES);
                if (route.load() == Load.LONG_READ) {
                    reads.within(1, () -> handler.handle(call));
                } else if (bytes > SMALL_BODY_BYTES) {
                    bodies.within(bytes, () -> handler.handle(call));
                } else {
                    handler.handle(call);
                }
            } finally {
                inFlight.decrementAndGet();
            }
        };
    }

    private void admit(Caller caller, boolean needsKafka) {
        if (stopping) {
            throw new Unavailable("this instance is stopping; nothing of this request was done");
        }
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
        Instant deadline = Instant.now().plus(limit);
        while (inFlight.get() > 0 && Instant.now().isBefore(deadline)) {
            LockSupport.parkNanos(5_000_000);
        }
        return inFlight.get();
    }
}
