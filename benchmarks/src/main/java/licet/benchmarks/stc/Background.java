package licet.benchmarks.stc;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Work on threads of its own, whose failure reaches whoever waits for it. */
final class Background {
    /** Work that returns nothing. */
    interface Work {
        void run() throws IOException;
    }

    private Background() {}

    static <T> Future<T> call(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task, "stc-bench");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    static Future<Boolean> run(Work work) {
        return call(() -> {
            work.run();
            return true;
        });
    }

    /** Runs the same work on some threads, and waits for them all. */
    static void several(int threads, Work work) throws IOException {
        for (Future<Boolean> thread :
                Stream.generate(() -> run(work)).limit(threads).toList()) {
            await(thread);
        }
    }

    static <T> T await(Future<T> work) throws IOException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException(cause instanceof IOException ? cause.getMessage() : cause.toString(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }
}
