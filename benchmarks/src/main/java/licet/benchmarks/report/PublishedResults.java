package licet.benchmarks.report;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The figures that SPECIAL's deliverable D3.3 published, which the report shows beside Licet's. */
final class PublishedResults {
    static final String NAME = "published, other hardware";
    static final String SOURCE =
            "Published figures are from Fernández and Dullaert, SPECIAL Deliverable D3.3 (2018), on other hardware: "
                    + "three nodes of 8 cores and 16 GB, replication factor 2, HermiT. They ran no transparency task, and took 11,068 MB of disk "
                    + "for 1.2M events and about 10 GB of memory. Their latency is from receipt. Plots show the better end of a range.";

    /** {@code value} is the median latency in milliseconds, or for a batch the events a second. */
    record PublishedFigure(String words, @Nullable Double value) {}

    private static final Map<String, PublishedFigure> RESULTS = new HashMap<>();

    static {
        add("median 19–24 ms", 19.0, "C-T1-1", "C-T1-2", "C-T1-3", "C-T1-4", "C-T1-5");
        add("median under 30 ms", 30.0, "C-T2-2");
        add("median 111 ms, growing queue", 111.0, "C-T2-3");
        add("median 19–22 ms", 19.0, "C-T4-1", "C-T4-2", "C-T4-3");
        add("median 98 ms, growing queue", 98.0, "C-T4-4");
        add("not feasible", null, "C-T4-5");
        add("286 events/s", 286.0, "C-T5-1", "C-T5-1x10");
        add("608 events/s", 608.0, "C-T5-3", "throughput-2");
        add("79 events/s", 79.0, "C-T5-1x1");
        add("median 75 s", 75_000.0, "C-T1-1x1");
        add("median 6 s", 6_000.0, "C-T1-1x2");
        add("median 19–21 ms", 19.0, "C-T1-1x3", "C-T1-1x5");
        add("median 19–21 ms, p95 100 ms", 19.0, "C-T1-1x10");
        add("not run", null, "C-T2-4", "C-T2-5", "C-T3-1", "C-T3-2", "C-T3-3", "C-T3-4", "C-T3-5", "C-T5-4", "C-T5-5");
    }

    private PublishedResults() {}

    static Optional<PublishedFigure> of(String subtask) {
        return Optional.ofNullable(RESULTS.get(subtask));
    }

    private static void add(String words, @Nullable Double value, String... subtasks) {
        Arrays.stream(subtasks).forEach(subtask -> RESULTS.put(subtask, new PublishedFigure(words, value)));
    }
}
