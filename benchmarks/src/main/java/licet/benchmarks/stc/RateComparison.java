package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import licet.benchmarks.harness.PlatformLoad;
import licet.benchmarks.report.FigureNames;

/** Compares two builds' events a second: of the whole platform, and of the checker. */
record RateComparison(Rivals rivals, Subtask subtask) {

    static final int WARM_UP_TURNS = 2;
    static final int TURNS = 5;
    private static final String RATE = "events/s";

    /** Each turn lasts from the first batch that is posted until a search finds every result. The index's merges end before the next. */
    void searchable() throws IOException {
        int users = subtask.load().users();
        long events = subtask.load().events();

        Map<TaskMeasurements, PlatformLoad> loads = new HashMap<>();
        for (TaskMeasurements side : rivals.both()) {
            PlatformLoad load = side.platformLoad();
            load.send(0, users, WARM_UP_TURNS * events);
            load.settle();
            loads.put(side, load);
        }
        Rivals.Medians rates = rivals.inTurns(RATE, TURNS, side -> {
            PlatformLoad load = requireNonNull(loads.get(side));
            double seconds = load.send(0, users, events);
            load.settle();
            return events / seconds;
        });
        rivals.figures("rate until searchable", rates, RATE);
        rivals.figures(
                FigureNames.DISK, rivals.inTurns("bytes an event", 1, side -> bytesPerEvent(side.licet)), "bytes");
    }

    /** The index counts as one segment, so that the state of its merges plays no part. */
    private static double bytesPerEvent(MeasuredPlatform licet) throws IOException {
        MeasuredIndex index = new MeasuredIndex(licet);
        index.merge();
        return (double) (index.bytes() + licet.servers.topicBytes(licet.prefix)) / index.written();
    }

    void checker() throws IOException {
        Map<TaskMeasurements, SubtaskTraffic> traffic = new HashMap<>();
        for (TaskMeasurements side : rivals.both()) {
            traffic.put(side, side.prepare(subtask.load()));
        }
        Rivals.Turn backlog = side -> new BacklogMeasurement(side.licet, requireNonNull(traffic.get(side)), event -> {})
                .run(subtask.load().events(), new OutcomeBuilder());
        rivals.inTurns("warming up", WARM_UP_TURNS, backlog);
        Rivals.Medians rates = rivals.inTurns(RATE, TURNS, backlog);
        rivals.figures(FigureNames.THROUGHPUT, rates, RATE);
    }
}
