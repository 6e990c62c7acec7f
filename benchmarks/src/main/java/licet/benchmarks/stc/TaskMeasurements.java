package licet.benchmarks.stc;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.harness.PlatformLoad;
import licet.benchmarks.report.FigureNames;
import licet.generator.MicroWorkload;
import licet.generator.Occurrence;
import licet.policy.json.Json;
import licet.policy.vocabulary.Vocabulary;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Measures STC-bench's tasks, and the mixed one, on an installation. */
final class TaskMeasurements {

    /** In T-T2, each user asks one query in this many seconds. */
    private static final double THINK_TIME_SECONDS = 60;

    private static final int LOOKUPS = 20;
    private static final int ANALYSES = 1;

    final MeasuredPlatform licet;
    final BenchSettings settings;
    final Vocabulary vocabulary;
    private final Subtask subtask;

    TaskMeasurements(MeasuredPlatform licet, BenchSettings settings, Vocabulary vocabulary, Subtask subtask) {
        this.licet = licet;
        this.settings = settings;
        this.vocabulary = vocabulary;
        this.subtask = subtask;
    }

    /** Makes traffic whose seed depends on the subtask and the load, so that no two of them share a subject. */
    SubtaskTraffic traffic(SubtaskLoad load) {
        return new SubtaskTraffic(
                vocabulary, settings, settings.seed() * 31 + (subtask.name() + load.describe()).hashCode(), load);
    }

    /** Starts the subtask's processes, and gives them a load's consents. */
    SubtaskTraffic prepare(SubtaskLoad load) throws IOException {
        licet.run(subtask.layout());
        SubtaskTraffic traffic = traffic(load);
        traffic.sendConsents(licet);
        return traffic;
    }

    /**
     * Warms up new processes with the kind of load that is to be measured, a backlog or a stream, and then empties the
     * index. Licet and the baselines get the same time.
     */
    void warmUp(SubtaskTraffic traffic, boolean batch) throws IOException {
        ProcessLayout layout = licet.layout();
        MeasuredIndex index = layout.indexes() ? new MeasuredIndex(licet) : null;
        if (licet.claimWarmUp() && !settings.warmUp().isZero()) {
            Duration time = settings.warmUp(layout).multipliedBy(claimWarmUpRounds());
            licet.progress.say("warming up for " + NumberText.time(time));
            if (batch && index == null) {
                for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); ) {
                    new BacklogMeasurement(licet, traffic, event -> {})
                            .run(
                                    Math.min(subtask.load().events(), layout.usesHermit() ? 500 : 200_000),
                                    new OutcomeBuilder());
                }
            } else {
                // The warm-up has a rate of its own, because at a low rate the JIT compiler would take many minutes.
                double rate = layout.usesHermit() ? 100 : settings.quick() ? 500 : 2_000;
                exercise(traffic, rate, time, index);
                if (index != null
                        && !layout.usesHermit()
                        && !settings.quick()
                        && subtask.load().rate() > rate) {
                    licet.progress.say("warming up at the full rate for " + NumberText.time(time));
                    exercise(traffic, subtask.load().rate(), time, index);
                }
            }
        }
        if (index != null) {
            index.drop();
        }
    }

    /**
     * Returns how many times the warm-up is to run: twice while the servers are cold, and then once. Otherwise the side
     * of a comparison that goes first would be slowed by the servers' JIT compilation.
     */
    int claimWarmUpRounds() {
        return licet.servers.claimWarmUp() && !settings.quick() ? 2 : 1;
    }

    /**
     * Runs an unmeasured stream at the subtask's rate to warm up the servers and the driver, and then restarts Licet.
     * Otherwise the side that goes first would be timed during their JIT compilation. The restart keeps Licet from
     * having a longer warm-up than the baseline.
     */
    void rehearse(SubtaskTraffic traffic) throws IOException {
        if (settings.quick() || settings.warmUp().isZero()) {
            return;
        }
        warmUp(traffic, false);
        licet.progress.say("rehearsing for " + NumberText.time(settings.warmUp()));
        exercise(traffic, subtask.load().rate(), settings.warmUp(), null);
        licet.restart();
    }

    private void exercise(SubtaskTraffic traffic, double rate, Duration time, @Nullable MeasuredIndex index)
            throws IOException {
        long indexed = index == null ? 0 : index.written();
        long sent =
                new StreamMeasurement(licet, traffic, rate, Duration.ZERO, time).run(new OutcomeBuilder(), () -> {});
        if (index != null) {
            index.await(indexed + sent);
        }
    }

    void stream(OutcomeBuilder findings) throws IOException {
        SubtaskTraffic traffic = prepare(subtask.load());
        warmUp(traffic, false);
        long before = licet.servers.topicBytes(licet.prefix);
        disk(before, stream(traffic, findings, () -> {}), findings);
    }

    /** Returns the number of events sent. */
    long stream(SubtaskTraffic traffic, OutcomeBuilder findings, BackgroundWork.IoAction beside) throws IOException {
        licet.progress.say("streaming");
        traffic.startClock(subtask.load().rate());
        return new StreamMeasurement(
                        licet, traffic, subtask.load().rate(), settings.warmUp().dividedBy(3), subtask.duration())
                .run(findings, beside);
    }

    void batch(OutcomeBuilder findings) throws IOException {
        SubtaskTraffic traffic = prepare(subtask.load());
        warmUp(traffic, true);
        load(traffic, event -> {}, findings);
    }

    /**
     * Times each query in turn, with or without arriving events. For T-T2, it then times many subjects' queries at
     * once.
     */
    void queries(OutcomeBuilder findings) throws IOException {
        SubtaskTraffic traffic = prepare(subtask.load());
        StcQueries queries = store(traffic, findings);
        List<Histogram> times = new ArrayList<>();
        if (subtask.load().rate() > 0) {
            long sent = stream(traffic, findings, () -> times.addAll(time(queries, subtask.duration())));
            new MeasuredIndex(licet).await(subtask.load().events() + sent);
        } else {
            ResourceSampler usage = new ResourceSampler(licet, findings, Duration.ofSeconds(1));
            boolean concurrent = subtask.procedure() == Subtask.Procedure.CONCURRENT_QUERIES;
            Duration each = subtask.duration().dividedBy(concurrent ? 2 : 1);
            times.addAll(time(queries, each));
            if (concurrent) {
                OpenLoopRequests requests = new OpenLoopRequests(subtask.load().users() / THINK_TIME_SECONDS, each);
                requests.run(turn -> queries.ask(1 + (int) (turn % StcQueries.OF_SUBJECT), turn));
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

    /** Runs updates, short lookups and analytical queries at once, as LDBC's Semantic Publishing Benchmark does. */
    void mixed(OutcomeBuilder findings) throws IOException {
        SubtaskTraffic traffic = prepare(subtask.load());
        StcQueries queries = store(traffic, findings);
        OpenLoopRequests lookups = new OpenLoopRequests(LOOKUPS, subtask.duration());
        OpenLoopRequests analyses = new OpenLoopRequests(ANALYSES, subtask.duration());
        long sent = stream(traffic, findings, () -> {
            Future<Boolean> analysing = BackgroundWork.run(() -> analyses.run(queries::analyse));
            lookups.run(queries::lookUp);
            BackgroundWork.await(analysing);
        });
        new MeasuredIndex(licet).await(subtask.load().events() + sent);
        lookups.report("lookup", findings);
        analyses.report("analysis", findings);
    }

    /** Starts the whole platform, with the consents of the subtask's users. */
    PlatformLoad platformLoad() throws IOException {
        licet.run(subtask.layout());
        PlatformLoad load = new PlatformLoad(
                licet.installation, licet.api(), licet.servers.elasticsearch(), licet.prefix, workload());
        load.storeConsents(subtask.load().users());
        return load;
    }

    MicroWorkload workload() {
        return new MicroWorkload(vocabulary, settings.seed(), subtask.load().policies(), settings.drawing());
    }

    /** Warms up with a request that asks {@code POST /v1/check} about one event and verifies the verdict, and returns that request. */
    OpenLoopRequests.NumberedRequest warmCheck() throws IOException {
        SubtaskTraffic traffic = prepare(subtask.load());
        HttpEndpoint application = licet.api().as(licet.tokens.applicationToken());
        OpenLoopRequests.NumberedRequest check = turn -> {
            JsonNode result = Json.parseOwn(application.post("/v1/check", traffic.event(turn)));
            if (!result.path("reason")
                    .asText()
                    .equals(traffic.occurrence(turn).reason().key())) {
                throw new IOException("a wrong verdict: " + result);
            }
        };
        if (licet.claimWarmUp() && !settings.warmUp().isZero()) {
            licet.progress.say("warming up for " + NumberText.time(settings.warmUp()));
            new OpenLoopRequests(Math.max(subtask.load().rate(), 2_000), settings.warmUp()).run(check);
        }
        return check;
    }

    void timeChecks(OpenLoopRequests.NumberedRequest check, Duration duration, OutcomeBuilder findings)
            throws IOException {
        ResourceSampler usage = new ResourceSampler(licet, findings, Duration.ofSeconds(1));
        OpenLoopRequests requests = new OpenLoopRequests(subtask.load().rate(), duration);
        requests.run(check);
        requests.report("check", findings);
        usage.finish(0);
    }

    /** Loads the events through the platform, and warms the queries up. */
    private StcQueries store(SubtaskTraffic traffic, OutcomeBuilder findings) throws IOException {
        StcQueries queries =
                new StcQueries(licet, traffic.scenario, subtask.load().rate() > 0);
        new MeasuredIndex(licet).drop();
        OutcomeBuilder loading = new OutcomeBuilder();
        load(traffic, queries, loading);
        findings.figure(FigureNames.DISK, loading.get(FigureNames.DISK), "bytes");
        licet.progress.say("querying");
        time(queries, settings.warmUp().dividedBy(licet.claimWarmUp() ? 1 : 3));
        return queries;
    }

    private void load(SubtaskTraffic traffic, Consumer<Occurrence> listener, OutcomeBuilder findings)
            throws IOException {
        licet.progress.say("loading");
        long before = licet.servers.topicBytes(licet.prefix);
        new BacklogMeasurement(licet, traffic, listener).run(subtask.load().events(), findings);
        disk(before, subtask.load().events(), findings);
    }

    /** Records the disk space that the events took, after checking that every event is in the index. */
    private void disk(long topicBytesBefore, long events, OutcomeBuilder findings) throws IOException {
        double index = 0;
        if (licet.layout().indexes()) {
            MeasuredIndex results = new MeasuredIndex(licet);
            results.await(events);
            index = results.bytes();
            findings.figure("disk of the index", index / 1e6, "MB");
        }
        double topics = licet.servers.topicBytes(licet.prefix) - topicBytesBefore;
        findings.figure("disk of the topics", topics / 1e6, "MB");
        findings.figure(FigureNames.DISK, (topics + index) / Math.max(1, events), "bytes");
    }

    /** Asks Q1 to Q14 in turn for about the given time, and each at least once. */
    private List<Histogram> time(StcQueries queries, Duration duration) throws IOException {
        List<Histogram> times = Stream.generate(() -> new Histogram(3))
                .limit(FigureNames.QUERIES)
                .toList();
        long start = System.nanoTime();
        for (long turn = 0; turn < FigureNames.QUERIES || System.nanoTime() - start < duration.toNanos(); turn++) {
            int query = (int) (turn % FigureNames.QUERIES);
            long asked = System.nanoTime();
            queries.ask(query + 1, start + turn);
            times.get(query).recordValue((System.nanoTime() - asked) / 1_000);
            licet.progress.tick("seconds of queries", (asked - start) / 1_000_000_000, duration.toSeconds());
        }
        return times;
    }
}
