package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Measures Licet's own targets, each beside its baseline. */
final class Targets {
    private static final String LICET = "Licet";
    private static final String PASS_THROUGH = "pass-through";
    private static final String RATE = "events/s";

    private static final int ROUNDS = 3;

    /** A virtual machine's speed drifts by a third within a minute, so the sides of a ratio take short turns if they can. */
    private static final Duration TURN = Duration.ofSeconds(4);

    /** HermiT gets one event in so many. */
    private static final int HERMITS_SHARE = 100;

    private final Tasks tasks;
    private final Installation licet;
    private final Job job;
    private final Findings findings;

    Targets(Tasks tasks, Job job, Findings findings) {
        this.tasks = tasks;
        licet = tasks.licet;
        this.job = job;
        this.findings = findings;
    }

    /** A backlog that is over in seconds is measured several times, and the median counts. */
    static int rounds(Load load) {
        return load.events() <= 1_000_000 ? ROUNDS : 1;
    }

    void throughput() throws IOException {
        Traffic traffic = tasks.prepare(job.load());
        long events = job.load().events();
        double own = backlog(LICET, traffic, events, rounds(job.load()));
        licet.run(Setup.HERMIT);
        double hermit = backlog("HermiT", traffic, Math.max(500, Math.min(10_000, events / HERMITS_SHARE)), 1);
        licet.run(Setup.PASS_THROUGH);
        double ceiling = backlog(PASS_THROUGH, traffic, events, rounds(job.load()));
        findings.atLeast("throughput", own, RATE, PASS_THROUGH, ceiling, 0.6);
        findings.atLeast("throughput", own, RATE, "HermiT", hermit, 50);
    }

    void policies() throws IOException {
        against(
                "unions of 1",
                Load.stored(job.load().users(), 1, job.load().events()),
                "unions of " + job.load().policies(),
                0.8);
    }

    void users() throws IOException {
        against(
                Words.number(Catalogue.USERS) + " users",
                Load.stored(Catalogue.USERS, job.load().policies(), job.load().events()),
                Words.number(job.load().users()) + " users",
                0.6);
    }

    /** The smaller load goes first, in a process that has never held the larger one's consents. */
    private void against(String baseline, Load smaller, String side, double ratio) throws IOException {
        double base = backlog(baseline, tasks.prepare(smaller), smaller.events(), rounds(smaller));
        Traffic traffic = tasks.prepare(job.load());
        licet.cool();
        double own = backlog(side, traffic, job.load().events(), rounds(job.load()));
        findings.atLeast("throughput with " + side, own, RATE, baseline, base, ratio);
    }

    private double backlog(String side, Traffic traffic, long events, int rounds) throws IOException {
        tasks.warmUp(traffic, true);
        List<Findings> parts = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            Findings part = new Findings();
            double rate = new Batch(licet, traffic, event -> {}).run(events, part);
            licet.progress.say(side + ": " + Words.number(rate) + " " + RATE);
            parts.add(part);
        }
        Findings median = median(parts);
        findings.include(side, median);
        return median.get(Streaming.THROUGHPUT);
    }

    private static Findings median(List<Findings> rounds) throws IOException {
        TreeMap<Double, Findings> byRate = new TreeMap<>();
        for (Findings round : rounds) {
            byRate.put(round.get(Streaming.THROUGHPUT), round);
        }
        return requireNonNull(byRate.get(Findings.median(List.copyOf(byRate.keySet()))));
    }

    void latency() throws IOException {
        Traffic traffic = tasks.prepare(job.load());
        tasks.rehearse(traffic);
        Findings own = stream(LICET, traffic);
        licet.run(Setup.PASS_THROUGH);
        Findings ceiling = stream(PASS_THROUGH, traffic);
        for (String figure : List.of(Streaming.LATENCY + " p50", Streaming.LATENCY + " p99")) {
            findings.atMost(figure, own.get(figure), "ms", PASS_THROUGH, ceiling.get(figure), 1.5);
        }
    }

    private Findings stream(String side, Traffic traffic) throws IOException {
        tasks.warmUp(traffic, false);
        Findings part = new Findings();
        tasks.stream(traffic, part, () -> {});
        findings.include(side, part);
        return part;
    }

    void sustained() throws IOException {
        tasks.stream(findings);
        findings.atLeast(
                "throughput",
                findings.get(Streaming.THROUGHPUT),
                RATE,
                "offered",
                job.load().rate(),
                0.99);
        findings.atMost("searchable p95", findings.get(Streaming.SEARCHABLE + " p95"), "ms", "limit", 2_000, 1);
        List<Double> memory = findings.values("memory of " + Usage.LICET);
        if (memory.isEmpty()) {
            throw new IOException("the run was too short to measure memory");
        }
        findings.atMost(
                "memory in the last quarter",
                Findings.quarter(memory, 3),
                "MB",
                "second quarter",
                Findings.quarter(memory, 1),
                1.1);
    }

    /** The two sides take turns, so that neither meets colder servers or a busier host. */
    void ingestion() throws IOException {
        licet.run(job.setup());
        Ingestion ingestion = new Ingestion(licet, tasks.traffic(job.load()));
        Duration warmUp = tasks.settings.warmUp();
        if (!warmUp.isZero()) {
            licet.progress.say("warming up");
            for (int left = tasks.takeWarmUps(); left > 0; left--) {
                ingestion.overHttp(warmUp);
                ingestion.withProducer(warmUp);
            }
        }
        List<Findings> own = new ArrayList<>();
        List<Findings> plain = new ArrayList<>();
        long turns = Math.max(ROUNDS, job.duration().dividedBy(TURN));
        for (long turn = 0; turn < turns; turn++) {
            own.add(ingestion.overHttp(job.duration().dividedBy(turns)));
            plain.add(ingestion.withProducer(job.duration().dividedBy(turns)));
        }
        beside("HTTP ingestion", median(own), "plain producer", median(plain), 0.5);
    }

    /** Elasticsearch gets faster for minutes, so the two sides take turns. */
    void indexing() throws IOException {
        Indexing indexing =
                new Indexing(licet, tasks.prepare(job.load()), (int) job.load().events());
        List<Findings> own = new ArrayList<>();
        List<Findings> plain = new ArrayList<>();
        for (int round = 0; round < rounds(job.load()); round++) {
            own.add(indexing.byLicet());
            plain.add(indexing.plain());
        }
        beside("indexing", median(own), "plain bulk", median(plain), 0.7);
    }

    private void beside(String measure, Findings own, String baseline, Findings plain, double ratio)
            throws IOException {
        findings.include(LICET, own);
        findings.include(baseline, plain);
        findings.atLeast(
                measure, own.get(Streaming.THROUGHPUT), RATE, baseline, plain.get(Streaming.THROUGHPUT), ratio);
    }

    void disk() throws IOException {
        tasks.batch(findings);
        findings.atMost(Tasks.DISK, findings.get(Tasks.DISK), "bytes", "limit", 600, 1);
    }
}
