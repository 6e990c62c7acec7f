package licet.runtime.failure;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A server that Licet depends on cannot be reached, or has not caught up. Trying again later may help. */
public final class Unavailable extends RuntimeException {
    public Unavailable(String message) {
        super(message);
    }

    public Unavailable(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** For a thread that was interrupted while it waited. Keeps the interruption. */
    public static Unavailable interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new Unavailable("Licet is stopping", e);
    }

    /** Waits for a server's answer. */
    public static <T> T await(Future<T> answer, Duration limit, String problem) {
        try {
            return answer.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Unavailable own
                    ? new Unavailable(String.valueOf(own.getMessage()), own)
                    : new Unavailable(problem, e.getCause());
        } catch (TimeoutException e) {
            throw new Unavailable(problem, e);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }
}
