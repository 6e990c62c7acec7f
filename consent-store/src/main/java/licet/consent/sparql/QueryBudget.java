package licet.consent.sparql;

import java.time.Duration;
import licet.runtime.failure.Deadline;
import licet.runtime.http.Problem;
import org.jspecify.annotations.Nullable;

/**
 * The time and the memory that one SPARQL query may take. Passing a limit is never a 503, which the proxy would answer by sending
 * the query to the next replica. For the query's thread.
 */
public final class QueryBudget {
    private final Duration time;
    private final long bytes;
    private final Deadline deadline;

    private long held;
    private @Nullable Problem failure;

    QueryBudget(Duration time, long bytes) {
        this.time = time;
        this.bytes = bytes;

        deadline = Deadline.in(time);
    }

    /** Ends the query if it may not go on. */
    void check() {
        throwIfFailed();
        if (deadline.hasPassed()) {
            throw exceeded("passed the time limit of " + time.toSeconds() + " s");
        }
    }

    /** RDF4J wraps some exceptions and ignores others, so the first failure is kept, and counts whatever became of it. */
    void throwIfFailed() {
        if (failure != null) {
            throw failure;
        }
    }

    /** Counts bytes as held or, if they are negative, as given back. */
    void hold(long more) {
        held += more;
        if (more > 0 && held > bytes) {
            throw exceeded("needs more than the limit of " + (bytes >> 20)
                    + " MiB of memory; narrow it, or sort, group and join fewer rows");
        }
    }

    /** The longest text that a function may take or make. Some functions make a text many times as long as their argument. */
    long longestText() {
        return bytes / 64;
    }

    void requireLength(long characters) {
        if (characters > longestText()) {
            throw exceeded("computes with a text that is longer than the limit of " + longestText() + " characters");
        }
    }

    /** Fails the query. The reason continues the words "the query". */
    public Problem exceeded(String reason) {
        return fail(new Problem(422, "the query " + reason));
    }

    private Problem fail(Problem problem) {
        failure = failure == null ? problem : failure;
        return failure;
    }
}
