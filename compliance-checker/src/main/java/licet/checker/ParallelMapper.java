package licet.checker;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Threads that work on shares of a list at once, for a caller who takes the outcomes in order. Safe to share between threads. */
public final class ParallelMapper implements AutoCloseable {
    /** For each caller. It bounds the outcomes that wait in memory. */
    private static final int UNDER_WAY = 4;

    /** A thread leaves the rest of its share to the caller once its outcomes have so many bytes. */
    private static final int SHARE_BYTES = 4 << 20;

    private record Share<T, R>(List<T> items, CompletableFuture<List<R>> first) {}

    private final int size;
    private final ExecutorService threads;

    /** Starts its threads when they are first needed. With a size of one it starts none, and callers do the work themselves. */
    public ParallelMapper(String name, int size) {
        this.size = size;
        threads = Executors.newFixedThreadPool(
                size,
                BasicThreadFactory.builder()
                        .namingPattern(name + "-%d")
                        .daemon(true)
                        .build());
    }

    /**
     * Gives the taker each item's outcome, on this thread. A list of up to one share is worked on here too. No work is
     * under way any more when this returns, or throws what the work or the taker threw.
     */
    public <T, R> void map(List<T> items, int share, Function<T, R> work, ToIntFunction<R> bytes, Consumer<R> taker) {
        if (size == 1 || items.size() <= share) {
            items.forEach(item -> taker.accept(work.apply(item)));
            return;
        }
        Deque<Share<T, R>> underWay = new ArrayDeque<>();
        try {
            for (int from = 0; from < items.size(); from += share) {
                Share<T, R> done = underWay.size() == UNDER_WAY ? underWay.remove() : null;
                List<R> outcomes = done == null ? List.of() : outcomes(done.first);
                List<T> part = items.subList(from, Math.min(from + share, items.size()));
                underWay.add(new Share<>(part, CompletableFuture.supplyAsync(() -> begin(part, work, bytes), threads)));
                if (done != null) {
                    finish(done.items, outcomes, work, taker);
                }
            }
            while (!underWay.isEmpty()) {
                Share<T, R> done = underWay.remove();
                finish(done.items, outcomes(done.first), work, taker);
            }
        } finally {
            underWay.forEach(
                    part -> part.first.exceptionally(later -> List.of()).join());
        }
    }

    private static <T, R> List<R> begin(List<T> items, Function<T, R> work, ToIntFunction<R> bytes) {
        List<R> outcomes = new ArrayList<>(items.size());
        for (long held = 0; outcomes.size() < items.size() && held < SHARE_BYTES; ) {
            R outcome = work.apply(items.get(outcomes.size()));
            outcomes.add(outcome);
            held += bytes.applyAsInt(outcome);
        }
        return outcomes;
    }

    private static <T, R> void finish(List<T> items, List<R> first, Function<T, R> work, Consumer<R> taker) {
        first.forEach(taker);
        items.subList(first.size(), items.size()).forEach(item -> taker.accept(work.apply(item)));
    }

    private static <R> List<R> outcomes(CompletableFuture<List<R>> part) {
        try {
            return part.join();
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        }
    }

    /** Shares that were handed out are still finished, since a caller may be waiting for them. */
    @Override
    public void close() {
        threads.shutdown();
    }
}
