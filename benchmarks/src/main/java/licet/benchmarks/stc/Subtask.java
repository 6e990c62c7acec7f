package licet.benchmarks.stc;

import java.time.Duration;
import java.util.List;
import licet.benchmarks.harness.NumberText;

/**
 * One subtask, at the size at which it is to run.
 *
 * @param task what it is a subtask of
 * @param label the value that it gives to what the task varies
 * @param shrunk whether it is smaller or shorter than defined
 */
record Subtask(
        String name,
        ParentTask task,
        String label,
        Procedure procedure,
        SubtaskLoad load,
        ProcessLayout layout,
        Duration duration,
        boolean shrunk) {
    /** A task of the catalogue. {@code varies} names the parameter in which its subtasks differ. */
    record ParentTask(String name, String varies) {}

    /** How a subtask is measured. */
    enum Procedure {
        STREAM,
        BATCH,
        QUERIES,
        CONCURRENT_QUERIES,
        MIXED,
        THROUGHPUT,
        POLICIES,
        USERS,
        LATENCY,
        SUSTAINED,
        INGESTION,
        INDEXING,
        DISK,
        CHECKS,
        VERSUS_SEARCHABLE,
        VERSUS_CHECKER,
        VERSUS_SUBJECTS,
        VERSUS_CHECKS,
        VERSUS_ERASURES,
        VERSUS_START;

        boolean needsBaseline() {
            return name().startsWith("VERSUS_");
        }
    }

    private static final int TOPIC_BYTES = 500;
    private static final int INDEX_BYTES = 600;
    private static final int POLICY_BYTES = 600;
    private static final int FAST_STREAM_BYTES = 700;

    /** Below 10,000 events a second, batches are too small to compress well. */
    private static final int SLOW_STREAM_BYTES = 1_900;

    /** An upper estimate of the bytes that a second of HTTP ingestion and a second of its baseline write together. */
    private static final double INGESTED_BYTES = 250e6;

    /** An upper estimate of the disk space that one replica of the subtask's data takes. */
    double bytes(Duration warmUp) {
        if (procedure == Procedure.INGESTION) {
            return INGESTED_BYTES * duration.plus(warmUp.multipliedBy(2)).toSeconds();
        }
        double batched = (double) load.events();
        double streamed = load.rate() * duration.toSeconds();
        double topics =
                batched * TOPIC_BYTES + streamed * (load.rate() < 10_000 ? SLOW_STREAM_BYTES : FAST_STREAM_BYTES);
        int repeats = switch (procedure) {
            case THROUGHPUT, POLICIES, USERS -> 2 * TargetMeasurements.rounds(load);
            case INDEXING -> 1 + 2 * TargetMeasurements.rounds(load);
            case LATENCY -> 2;
            case CHECKS, VERSUS_CHECKS -> 0;
            case VERSUS_SEARCHABLE, VERSUS_CHECKER -> 2 * (RateComparison.WARM_UP_TURNS + RateComparison.TURNS);
            default -> 1;
        };
        return repeats * (topics + (layout.indexes() ? (batched + streamed) * INDEX_BYTES : 0))
                + (double) load.users() * load.policies() * POLICY_BYTES * (procedure.needsBaseline() ? 3 : 1);
    }

    String describe() {
        boolean timed = load.rate() > 0
                || List.of(Procedure.QUERIES, Procedure.CONCURRENT_QUERIES, Procedure.INGESTION)
                        .contains(procedure);
        return load.describe() + (timed ? ", for " + NumberText.time(duration) : "") + "; " + layout.describe()
                + (shrunk ? "; shrunk" : "");
    }
}
