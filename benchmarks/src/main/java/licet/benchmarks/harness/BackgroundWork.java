package licet.benchmarks.harness;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Runs work on daemon threads, and passes a failure on to whoever waits for the work. */
public final class BackgroundWork {
    /** Work that returns nothing. */
    public interface IoAction {
        void run() throws IOException;
    }

    private BackgroundWork() {}

    public static Future<Boolean> run(IoAction work) {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            work.run();
            return true;
        });
        Thread thread = new Thread(task, "benchmark");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Runs the same work on each of several threads, and waits for them all. */
    public static void several(int threads, IoAction work) throws IOException {
        for (Future<Boolean> thread :
                Stream.generate(() -> run(work)).limit(threads).toList()) {
            await(thread);
        }
    }

    public static <T> T await(Future<T> work) throws IOException {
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
