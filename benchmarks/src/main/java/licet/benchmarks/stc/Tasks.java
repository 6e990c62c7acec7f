package licet.benchmarks.stc;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import licet.generator.Occurrence;
import licet.policy.vocabulary.Vocabulary;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Measures STC-bench's tasks, and the mixed one, on an installation. */
final class Tasks {
    static final String DISK = "disk an event";

    /** In T-T2, each user asks a query once in so many seconds. */
    private static final double THINKING = 60;

    private static final int LOOKUPS = 20;
    private static final int ANALYSES = 1;

    final Installation licet;
    final Settings settings;
    private final Vocabulary vocabulary;
    private final Job job;

    Tasks(Installation licet, Settings settings, Vocabulary vocabulary, Job job) {
        this.licet = licet;
        this.settings = settings;
        this.vocabulary = vocabulary;
        this.job = job;
    }

    /** Each job, and each size within one, has people of its own. */
    Traffic traffic(Load load) {
        return new Traffic(
                vocabulary, settings, settings.seed() * 31 + (job.name() + load.describe()).hashCode(), load);
    }

    /** Starts the job's processes, and gives them a load's consents. */
    Traffic prepare(Load load) throws IOException {
        licet.run(job.setup());
        Traffic traffic = traffic(load);
        traffic.sendConsents(licet);
        return traffic;
    }

    /** Has new processes work for the same time, whichever they are, in the way in which they are to be measured. Empties the index. */
    void warmUp(Traffic traffic, boolean batch) throws IOException {
        Setup setup = licet.setup();
        ResultIndex index = setup.indexes() ? new ResultIndex(licet) : null;
        if (licet.takeCold() && !settings.warmUp().isZero()) {
            Duration time = settings.warmUp(setup).multipliedBy(takeWarmUps());
            licet.progress.say("warming up for " + Words.time(time));
            if (batch && index == null) {
                for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); ) {
                    new Batch(licet, traffic, event -> {})
                            .run(Math.min(job.load().events(), setup.isSlow() ? 500 : 200_000), new Findings());
                }
            } else {
                // A slow stream would leave the code uncompiled for many minutes.
                double rate = setup.isSlow() ? 100 : settings.quick() ? 500 : 2_000;
                exercise(traffic, rate, time, index);
                if (index != null
                        && !setup.isSlow()
                        && !settings.quick()
                        && job.load().rate() > rate) {
                    licet.progress.say("warming up at the full rate for " + Words.time(time));
                    exercise(traffic, job.load().rate(), time, index);
                }
            }
        }
        if (index != null) {
            index.drop();
        }
    }

    /** Two on cold servers. Otherwise whichever side goes first would also pay for compiling them. */
    int takeWarmUps() {
        return licet.site.takeCold() && !settings.quick() ? 2 : 1;
    }

    /**
     * Readies the servers and the driver for a stream at the job's rate, and then starts Licet anew. Otherwise the side that
     * goes first would be timed while those are compiled, and would have had the longer warm-up.
     */
    void rehearse(Traffic traffic) throws IOException {
        if (settings.quick() || settings.warmUp().isZero()) {
            return;
        }
        warmUp(traffic, false);
        licet.progress.say("rehearsing for " + Words.time(settings.warmUp()));
        exercise(traffic, job.load().rate(), settings.warmUp(), null);
        licet.restart();
    }

    private void exercise(Traffic traffic, double rate, Duration time, @Nullable ResultIndex index) throws IOException {
        long indexed = index == null ? 0 : index.written();
        long sent = new Streaming(licet, traffic, rate, Duration.ZERO, time).run(new Findings(), () -> {});
        if (index != null) {
            index.await(indexed + sent);
        }
    }

    void stream(Findings findings) throws IOException {
        Traffic traffic = prepare(job.load());
        warmUp(traffic, false);
        long before = licet.site.topicBytes(licet.prefix);
        disk(before, stream(traffic, findings, () -> {}), findings);
    }

    /** Returns the number of events sent. */
    long stream(Traffic traffic, Findings findings, Background.Work beside) throws IOException {
        licet.progress.say("streaming");
        traffic.startClock(job.load().rate());
        return new Streaming(
                        licet, traffic, job.load().rate(), settings.warmUp().dividedBy(3), job.duration())
                .run(findings, beside);
    }

    void batch(Findings findings) throws IOException {
        Traffic traffic = prepare(job.load());
        warmUp(traffic, true);
        load(traffic, event -> {}, findings);
    }

    /** Each query in turn, alone or while events arrive; and for T-T2 then many subjects at once. */
    void queries(Findings findings) throws IOException {
        Traffic traffic = prepare(job.load());
        Queries queries = store(traffic, findings);
        List<Histogram> times = new ArrayList<>();
        if (job.load().rate() > 0) {
            long sent = stream(traffic, findings, () -> times.addAll(time(queries, job.duration())));
            new ResultIndex(licet).await(job.load().events() + sent);
        } else {
            Usage usage = new Usage(licet, findings, Duration.ofSeconds(1));
            boolean crowd = job.kind() == Job.Kind.CROWD;
            Duration each = job.duration().dividedBy(crowd ? 2 : 1);
            times.addAll(time(queries, each));
            if (crowd) {
                Requests requests = new Requests(job.load().users() / THINKING, each);
                requests.run(turn -> queries.ask(1 + (int) (turn % Queries.OF_SUBJECT), turn));
                requests.report("concurrent", findings);
            }
            usage.finish(0);
        }
        for (int i = 0; i < times.size(); i++) {
            findings.figure("Q" + (i + 1) + " mean", times.get(i).getMean() / 1e3, "ms");
        }
        findings.figure(
                "query mean",
                times.stream().mapToDouble(Histogram::getMean).average().orElseThrow() / 1e3,
                "ms");
    }

    /** After LDBC's Semantic Publishing Benchmark: updates, short lookups and analytical queries at once. */
    void mixed(Findings findings) throws IOException {
        Traffic traffic = prepare(job.load());
        Queries queries = store(traffic, findings);
        Requests lookups = new Requests(LOOKUPS, job.duration());
        Requests analyses = new Requests(ANALYSES, job.duration());
        long sent = stream(traffic, findings, () -> {
            Future<Boolean> analysing = Background.run(() -> analyses.run(queries::analyse));
            lookups.run(queries::lookUp);
            Background.await(analysing);
        });
        new ResultIndex(licet).await(job.load().events() + sent);
        lookups.report("lookup", findings);
        analyses.report("analysis", findings);
    }

    /** Loads the events through the platform, and warms the queries up. */
    private Queries store(Traffic traffic, Findings findings) throws IOException {
        Queries queries = new Queries(licet, traffic.scenario, job.load().rate() > 0);
        new ResultIndex(licet).drop();
        Findings loading = new Findings();
        load(traffic, queries, loading);
        findings.figure(DISK, loading.get(DISK), "bytes");
        licet.progress.say("querying");
        time(queries, settings.warmUp().dividedBy(licet.takeCold() ? 1 : 3));
        return queries;
    }

    private void load(Traffic traffic, Consumer<Occurrence> listener, Findings findings) throws IOException {
        licet.progress.say("loading");
        long before = licet.site.topicBytes(licet.prefix);
        new Batch(licet, traffic, listener).run(job.load().events(), findings);
        disk(before, job.load().events(), findings);
    }

    /** Also makes sure that every event is in the index. */
    private void disk(long topicBytesBefore, long events, Findings findings) throws IOException {
        double index = 0;
        if (licet.setup().indexes()) {
            ResultIndex results = new ResultIndex(licet);
            results.await(events);
            index = results.bytes();
            findings.figure("disk of the index", index / 1e6, "MB");
        }
        double topics = licet.site.topicBytes(licet.prefix) - topicBytesBefore;
        findings.figure("disk of the topics", topics / 1e6, "MB");
        findings.figure(DISK, (topics + index) / Math.max(1, events), "bytes");
    }

    /** Asks Q1 to Q14 one after another, at least once and for about so long. */
    private List<Histogram> time(Queries queries, Duration duration) throws IOException {
        List<Histogram> times =
                Stream.generate(() -> new Histogram(3)).limit(Queries.COUNT).toList();
        long start = System.nanoTime();
        for (long turn = 0; turn < Queries.COUNT || System.nanoTime() - start < duration.toNanos(); turn++) {
            int query = (int) (turn % Queries.COUNT);
            long asked = System.nanoTime();
            queries.ask(query + 1, start + turn);
            times.get(query).recordValue((System.nanoTime() - asked) / 1_000);
            licet.progress.tick("seconds of queries", (asked - start) / 1_000_000_000, duration.toSeconds());
        }
        return times;
    }
}
