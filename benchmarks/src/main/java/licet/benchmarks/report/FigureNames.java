package licet.benchmarks.report;

/** The names under which measurements record their figures, and by which the report finds them in {@code results.json}. */
public final class FigureNames {
    public static final String LATENCY = "latency";
    public static final String SEARCHABLE = "searchable";
    public static final String THROUGHPUT = "throughput";
    public static final String DISK = "disk an event";

    /** STC-bench has this many queries. Their figures are named "Q1 mean", "Q2 mean" and so on. */
    public static final int QUERIES = 14;

    private FigureNames() {}
}
