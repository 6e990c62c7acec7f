package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.report.FigureNames;

/** Measures Licet's own targets, each beside its baseline. */
final class TargetMeasurements {
    private static final String LICET = "Licet";
    private static final String PASS_THROUGH = "pass-through";
    private static final String RATE = "events/s";

    private static final int ROUNDS = 3;

    /** A virtual machine's speed drifts by a third within a minute, so the sides of a ratio take short turns if they can. */
    private static final Duration TURN = Duration.ofSeconds(4);

    /** HermiT is slow, so its backlog is smaller than Licet's by this factor. */
    private static final int HERMITS_SHARE = 100;

    private final TaskMeasurements tasks;
    private final MeasuredPlatform licet;
    private final Subtask subtask;
    private final OutcomeBuilder findings;

    TargetMeasurements(TaskMeasurements tasks, Subtask subtask, OutcomeBuilder findings) {
        this.tasks = tasks;
        licet = tasks.licet;
        this.subtask = subtask;
        this.findings = findings;
    }

    /** A backlog that is over in seconds is measured several times, and the median counts. */
    static int rounds(SubtaskLoad load) {
        return load.events() <= 1_000_000 ? ROUNDS : 1;
    }

    void throughput() throws IOException {
        SubtaskTraffic traffic = tasks.prepare(subtask.load());
        long events = subtask.load().events();
        double own = backlog(LICET, traffic, events, rounds(subtask.load()));
        licet.run(ProcessLayout.HERMIT);
        double hermit = backlog("HermiT", traffic, Math.max(500, Math.min(10_000, events / HERMITS_SHARE)), 1);
        licet.run(ProcessLayout.PASS_THROUGH);
        double ceiling = backlog(PASS_THROUGH, traffic, events, rounds(subtask.load()));
        findings.figure("share of the pass-through", 100 * own / ceiling, "%");
        findings.atLeast("throughput", own, RATE, "HermiT", hermit, 50);
    }

    void policies() throws IOException {
        against(
                "unions of 1",
                SubtaskLoad.stored(subtask.load().users(), 1, subtask.load().events()),
                "unions of " + subtask.load().policies(),
                0.8);
    }

    void users() throws IOException {
        against(
                NumberText.number(SubtaskCatalogue.USERS) + " users",
                SubtaskLoad.stored(
                        SubtaskCatalogue.USERS,
                        subtask.load().policies(),
                        subtask.load().events()),
                NumberText.number(subtask.load().users()) + " users",
                0.6);
    }

    /**
     * Compares the subtask's load with a smaller one. The smaller goes first, so that it is measured in a process that
     * has never held the larger one's consents.
     */
    private void against(String baseline, SubtaskLoad smaller, String side, double ratio) throws IOException {
        double base = backlog(baseline, tasks.prepare(smaller), smaller.events(), rounds(smaller));
        SubtaskTraffic traffic = tasks.prepare(subtask.load());
        licet.requireNewWarmUp();
        double own = backlog(side, traffic, subtask.load().events(), rounds(subtask.load()));
        findings.atLeast("throughput with " + side, own, RATE, baseline, base, ratio);
    }

    private double backlog(String side, SubtaskTraffic traffic, long events, int rounds) throws IOException {
        tasks.warmUp(traffic, true);
        List<OutcomeBuilder> parts = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            OutcomeBuilder part = new OutcomeBuilder();
            double rate = new BacklogMeasurement(licet, traffic, event -> {}).run(events, part);
            licet.progress.say(side + ": " + NumberText.number(rate) + " " + RATE);
            parts.add(part);
        }
        OutcomeBuilder median = median(parts);
        findings.include(side, median);
        return median.get(FigureNames.THROUGHPUT);
    }

    private static OutcomeBuilder median(List<OutcomeBuilder> rounds) throws IOException {
        TreeMap<Double, OutcomeBuilder> byRate = new TreeMap<>();
        for (OutcomeBuilder round : rounds) {
            byRate.put(round.get(FigureNames.THROUGHPUT), round);
        }
        return requireNonNull(byRate.get(OutcomeBuilder.median(List.copyOf(byRate.keySet()))));
    }

    void latency() throws IOException {
        SubtaskTraffic traffic = tasks.prepare(subtask.load());
        tasks.rehearse(traffic);
        OutcomeBuilder own = stream(LICET, traffic);
        licet.run(ProcessLayout.PASS_THROUGH);
        OutcomeBuilder ceiling = stream(PASS_THROUGH, traffic);
        for (String figure : List.of(FigureNames.LATENCY + " p50", FigureNames.LATENCY + " p99")) {
            findings.atMost(figure, own.get(figure), "ms", PASS_THROUGH, ceiling.get(figure), 1.5);
        }
    }

    private OutcomeBuilder stream(String side, SubtaskTraffic traffic) throws IOException {
        tasks.warmUp(traffic, false);
        OutcomeBuilder part = new OutcomeBuilder();
        tasks.stream(traffic, part, () -> {});
        findings.include(side, part);
        return part;
    }

    void sustained() throws IOException {
        tasks.stream(findings);
        findings.atLeast(
                "throughput",
                findings.get(FigureNames.THROUGHPUT),
                RATE,
                "offered",
                subtask.load().rate(),
                0.99);
        findings.atMost("searchable p95", findings.get(FigureNames.SEARCHABLE + " p95"), "ms", "limit", 2_000, 1);
        List<Double> memory = findings.values("memory of " + ResourceSampler.LICET);
        if (memory.isEmpty()) {
            throw new IOException("the run was too short to measure memory");
        }
        findings.atMost(
                "memory in the last quarter",
                OutcomeBuilder.quarter(memory, 3),
                "MB",
                "second quarter",
                OutcomeBuilder.quarter(memory, 1),
                1.1);
    }

    /**
     * Licet and the plain producer take turns, so that both are measured on equally warm servers and an equally busy
     * host.
     */
    void ingestion() throws IOException {
        licet.run(subtask.layout());
        IngestionMeasurement ingestion = new IngestionMeasurement(licet, tasks.traffic(subtask.load()));
        Duration warmUp = tasks.settings.warmUp();
        if (!warmUp.isZero()) {
            licet.progress.say("warming up");
            for (int left = tasks.claimWarmUpRounds(); left > 0; left--) {
                ingestion.overHttp(warmUp);
                ingestion.withProducer(warmUp);
            }
        }
        List<OutcomeBuilder> own = new ArrayList<>();
        List<OutcomeBuilder> plain = new ArrayList<>();
        long turns = Math.max(ROUNDS, subtask.duration().dividedBy(TURN));
        for (long turn = 0; turn < turns; turn++) {
            own.add(ingestion.overHttp(subtask.duration().dividedBy(turns)));
            plain.add(ingestion.withProducer(subtask.duration().dividedBy(turns)));
        }
        beside("HTTP ingestion", median(own), "plain producer", median(plain), 0.5);
    }

    /**
     * Elasticsearch keeps getting faster for minutes after its start, so Licet and the plain bulk requests take turns.
     */
    void indexing() throws IOException {
        IndexingMeasurement indexing = new IndexingMeasurement(
                licet, tasks.prepare(subtask.load()), (int) subtask.load().events());
        List<OutcomeBuilder> own = new ArrayList<>();
        List<OutcomeBuilder> plain = new ArrayList<>();
        for (int round = 0; round < rounds(subtask.load()); round++) {
            own.add(indexing.byLicet());
            plain.add(indexing.plain());
        }
        beside("indexing", median(own), "plain bulk", median(plain), 0.7);
    }

    private void beside(String measure, OutcomeBuilder own, String baseline, OutcomeBuilder plain, double ratio)
            throws IOException {
        findings.include(LICET, own);
        findings.include(baseline, plain);
        findings.atLeast(
                measure, own.get(FigureNames.THROUGHPUT), RATE, baseline, plain.get(FigureNames.THROUGHPUT), ratio);
    }

    void disk() throws IOException {
        tasks.batch(findings);
        findings.atMost(FigureNames.DISK, findings.get(FigureNames.DISK), "bytes", "limit", 600, 1);
    }
}
