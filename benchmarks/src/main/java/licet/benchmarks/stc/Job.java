package licet.benchmarks.stc;

import java.time.Duration;
import java.util.List;

/**
 * One subtask, at the size at which it is to run.
 *
 * @param task what it is a subtask of
 * @param label the value that it gives to what the task varies
 * @param shrunk whether it is smaller or shorter than defined
 */
record Job(String name, Task task, String label, Kind kind, Load load, Setup setup, Duration duration, boolean shrunk) {
    /** {@code varies} names what tells the subtasks apart. */
    record Task(String name, String varies) {}

    /** How a job is measured. */
    enum Kind {
        STREAM,
        BATCH,
        QUERIES,
        CROWD,
        MIXED,
        THROUGHPUT,
        POLICIES,
        USERS,
        LATENCY,
        SUSTAINED,
        INGESTION,
        INDEXING,
        DISK
    }

    private static final int TOPIC_BYTES = 500;
    private static final int INDEX_BYTES = 600;
    private static final int POLICY_BYTES = 600;
    private static final int FAST_STREAM_BYTES = 700;

    /** Below 10,000 events a second, batches are too small to compress well. */
    private static final int SLOW_STREAM_BYTES = 1_900;

    /** The most that HTTP ingestion and its baseline are expected to write in a second each, together. */
    private static final double INGESTED_BYTES = 250e6;

    /** A generous estimate of the disk that one copy of its data takes. */
    double bytes(Duration warmUp) {
        if (kind == Kind.INGESTION) {
            return INGESTED_BYTES * duration.plus(warmUp.multipliedBy(2)).toSeconds();
        }
        double batched = (double) load.events();
        double streamed = load.rate() * duration.toSeconds();
        double topics =
                batched * TOPIC_BYTES + streamed * (load.rate() < 10_000 ? SLOW_STREAM_BYTES : FAST_STREAM_BYTES);
        int repeats = switch (kind) {
            case THROUGHPUT, POLICIES, USERS -> 2 * Targets.rounds(load);
            case INDEXING -> 1 + 2 * Targets.rounds(load);
            case LATENCY -> 2;
            default -> 1;
        };
        return repeats * (topics + (setup.indexes() ? (batched + streamed) * INDEX_BYTES : 0))
                + (double) load.users() * load.policies() * POLICY_BYTES;
    }

    String describe() {
        boolean timed = load.rate() > 0
                || List.of(Kind.QUERIES, Kind.CROWD, Kind.INGESTION).contains(kind);
        return load.describe() + (timed ? ", for " + Words.time(duration) : "") + "; " + setup.describe()
                + (shrunk ? "; shrunk" : "");
    }
}
