package licet.benchmarks.stc;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.harness.Pacing;
import licet.benchmarks.report.FigureNames;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.HdrHistogram.SynchronizedHistogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Measures a stream under open-loop load: events are sent on a schedule that no reply delays. An event's latency runs
 * from its scheduled time until its result has been read from the compliance topic. The latency "from receipt" is the
 * difference between the broker's timestamps on the event and on the result.
 */
final class StreamMeasurement {

    /** A change of consent is sent this long before it takes effect, so that each event has just one right verdict. */
    private static final long NOTICE_NANOS = 1_000_000_000;

    /** Above this rate, sending each event by itself would take much of the cores that the whole platform needs. */
    private static final int MAX_RATE_WITHOUT_BURSTS = 2_000;

    private static final int BURSTS_A_SECOND = 50;

    /** The producer lingers this long, so that a burst leaves in one request. */
    private static final int BURST_MILLIS = 5;

    private static final int MAX_SECONDS_BEHIND = 60;
    private static final int MOST_POINTS = 300;

    private final MeasuredPlatform licet;
    private final SubtaskTraffic traffic;
    private final double rate;
    private final Duration duration;
    private final int unmeasured;
    private final int count;
    private final long first;
    private final VerdictVerifier verdicts;
    private final @Nullable SearchableProbe probe;
    private final Recorder latency = new Recorder(3);
    private final Histogram fromReceipt = new SynchronizedHistogram(3);
    private final Histogram changeTimes = new SynchronizedHistogram(3);

    /** Every {@code stride}-th event is also timed from its receipt. */
    private final int stride;

    /** The number of events that are sent together, at the time when the last of them is due. */
    private final int burst;

    /** Holds the broker's timestamp of a sampled event or of its result, until the other of the two is known. */
    private final Map<Long, Long> stamps = new ConcurrentHashMap<>();

    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong changes = new AtomicLong();
    private volatile long start;
    private volatile long lastResult;
    private volatile boolean sending = true;
    private volatile boolean running = true;
    private volatile @Nullable Exception refused;

    /** The events of {@code leadIn} are verified, but not timed. */
    StreamMeasurement(MeasuredPlatform licet, SubtaskTraffic traffic, double rate, Duration leadIn, Duration duration) {
        this.licet = licet;
        this.traffic = traffic;
        this.rate = rate;
        this.duration = duration;
        unmeasured = (int) (rate * leadIn.toMillis() / 1e3);
        count = (int) Math.min(Integer.MAX_VALUE, unmeasured + Math.max(1, rate * duration.toMillis() / 1e3));
        first = traffic.reserve(count);
        verdicts = new VerdictVerifier(traffic, first, count, licet.layout().judges(), event -> {});
        probe = licet.layout().indexes() ? new SearchableProbe(new MeasuredIndex(licet)) : null;
        burst = licet.layout().indexes() && rate > MAX_RATE_WITHOUT_BURSTS ? (int) (rate / BURSTS_A_SECOND) : 1;
        stride = (int) Math.max(1, rate / 1_000);
    }

    /**
     * Returns the number of events sent, once each has its result.
     *
     * @param beside runs during the measured time
     * @throws IOException if a verdict is wrong or missing
     */
    long run(OutcomeBuilder findings, BackgroundWork.IoAction beside) throws IOException {
        String topic = licet.topic(
                licet.layout().services().contains(ProcessLayout.INGEST)
                        ? MeasuredPlatform.EVENTS
                        : MeasuredPlatform.CHECKERS_EVENTS);
        try (Producer<byte[], byte[]> producer = licet.servers.producer(
                ProductUnderTest.KafkaClientKind.PRODUCER, burst > 1 ? Map.of("linger.ms", BURST_MILLIS) : Map.of())) {
            producer.partitionsFor(topic);
            KafkaConsumer<byte[], byte[]> results = licet.followResults();
            start = System.nanoTime() + (traffic.changesBefore(first + count - 1) > 0 ? NOTICE_NANOS : 200_000_000);
            Future<Boolean> sender = BackgroundWork.run(() -> send(producer, topic));
            List<Future<Boolean>> threads = new ArrayList<>(List.of(
                    sender,
                    BackgroundWork.run(() -> read(results)),
                    BackgroundWork.run(this::change),
                    BackgroundWork.run(this::look)));
            Pacing.until(due(unmeasured));
            threads.add(BackgroundWork.run(beside));
            ResourceSampler usage = new ResourceSampler(
                    licet, findings, Collections.max(List.of(Duration.ofMillis(500), duration.dividedBy(MOST_POINTS))));
            Histogram all = new Histogram(3);
            watch(findings, usage, all, sender, threads);
            usage.finish(sent.get() - unmeasured);
            drain(threads);
            all.add(latency.getIntervalHistogram());
            report(findings, all);
            return sent.get();
        } finally {
            sending = false;
            running = false;
        }
    }

    private void watch(
            OutcomeBuilder findings,
            ResourceSampler usage,
            Histogram all,
            Future<Boolean> sender,
            List<Future<Boolean>> threads)
            throws IOException {
        for (; !sender.isDone(); Pacing.sleep(50)) {
            requireRunning(threads);
            if (!usage.tick()) {
                continue;
            }
            Histogram interval = latency.getIntervalHistogram();
            all.add(interval);
            for (int percent : interval.getTotalCount() > 0 ? List.of(50, 75, 95, 99) : List.<Integer>of()) {
                findings.point(
                        FigureNames.LATENCY + " p" + percent,
                        "ms",
                        usage.seconds(),
                        interval.getValueAtPercentile(percent) / 1e3);
            }
            double behind = Math.max(0, (System.nanoTime() - due(verdicts.distinct())) / 1e9);
            double unsearchable = probe == null ? 0 : probe.secondsBehind();
            findings.point("backlog", "s", usage.seconds(), behind);
            if (probe != null) {
                findings.point("backlog of the index", "s", usage.seconds(), unsearchable);
            }
            licet.progress.tick(
                    "%s s behind; verdicts".formatted(NumberText.number(Math.max(behind, unsearchable))),
                    verdicts.distinct(),
                    count);
            if (sending && Math.max(behind, unsearchable) > MAX_SECONDS_BEHIND) {
                sending = false;
                findings.notSustained("stopped after " + NumberText.number(usage.seconds()) + " s, over "
                        + MAX_SECONDS_BEHIND + " s behind");
            }
        }
        // The index's backlog swings by a refresh interval even when all is well.
        growth("backlog", findings.values("backlog"), 1).ifPresent(findings::notSustained);
        growth("backlog of the index", findings.values("backlog of the index"), 2)
                .ifPresent(findings::notSustained);
    }

    /**
     * Describes the growth if a backlog is over {@code slack} seconds longer in the run's last quarter than in its
     * first.
     */
    static Optional<String> growth(String what, List<Double> backlog, double slack) {
        if (backlog.isEmpty() || OutcomeBuilder.quarter(backlog, 3) - OutcomeBuilder.quarter(backlog, 0) <= slack) {
            return Optional.empty();
        }
        return Optional.of("the " + what + " grew from " + NumberText.number(OutcomeBuilder.quarter(backlog, 0))
                + " s to " + NumberText.number(OutcomeBuilder.quarter(backlog, 3)) + " s");
    }

    private void drain(List<Future<Boolean>> threads) throws IOException {
        licet.await("verdicts", sent.get(), () -> {
            requireRunning(threads);
            return verdicts.distinct();
        });
        if (probe != null) {
            licet.await("searchable samples", probe.taken(), () -> {
                requireRunning(threads);
                return probe.micros.getTotalCount();
            });
        }
        running = false;
        for (Future<Boolean> thread : threads) {
            BackgroundWork.await(thread);
        }
        verdicts.requireRight();
    }

    private void report(OutcomeBuilder findings, Histogram all) {
        findings.figure("events", (double) sent.get(), "");
        if (licet.layout().judges()) {
            findings.figure("permitted", 100.0 * verdicts.permitted() / Math.max(1, sent.get()), "%");
        }
        findings.figure(
                FigureNames.THROUGHPUT,
                all.getTotalCount() * 1e9 / (Math.max(lastResult, due(sent.get())) - due(unmeasured) + 1),
                "events/s");
        // A run of a few seconds has too few samples of its backlog to show the growth.
        double late = (lastResult - due(sent.get())) / 1e9;
        if (findings.isValid() && all.getTotalCount() > 0 && late > Math.max(1, duration.toSeconds() / 10.0)) {
            findings.notSustained("the last result came " + NumberText.number(late) + " s after the end");
        }
        findings.times(FigureNames.LATENCY, all);
        findings.times("from receipt", fromReceipt);
        if (probe != null) {
            findings.times(FigureNames.SEARCHABLE, probe.micros);
        }
        findings.times("update", changeTimes);
    }

    private void requireRunning(List<Future<Boolean>> threads) throws IOException {
        licet.requireAlive();
        Exception failure = refused;
        if (failure != null) {
            throw new IOException("Kafka did not store an event: " + failure.getMessage(), failure);
        }
        for (Future<Boolean> thread : threads) {
            if (thread.isDone()) {
                BackgroundWork.await(thread);
            }
        }
    }

    private long due(long place) {
        return start + (long) (place * 1e9 / rate);
    }

    private void send(Producer<byte[], byte[]> producer, String topic) {
        for (long place = 0; place < count && sending; place++) {
            ProducerRecord<byte[], byte[]> record = traffic.record(topic, first + place);
            Pacing.until(due(Math.min(count, (place / burst + 1) * burst) - 1));
            while (changes.get() < traffic.changesBefore(first + place) && sending) {
                Pacing.sleep(1);
            }
            long own = place;
            var unused = producer.send(record, (stored, failure) -> {
                if (failure != null) {
                    refused = failure;
                } else {
                    stamp(own, stored.timestamp());
                }
            });
            sent.incrementAndGet();
        }
    }

    private void change() throws IOException {
        long total = traffic.changesBefore(first + count - 1);
        for (long number = 0; number < total && sending; number = changes.incrementAndGet()) {
            long due = start + traffic.scenario.change(number).elapsed() * 1_000_000 - NOTICE_NANOS;
            Pacing.until(due);
            traffic.sendChange(licet.api(), number);
            if (due + NOTICE_NANOS - due(unmeasured) >= 0) {
                changeTimes.recordValue((System.nanoTime() - due) / 1_000);
            }
        }
    }

    private void read(KafkaConsumer<byte[], byte[]> results) {
        try (results) {
            while (running) {
                ConsumerRecords<byte[], byte[]> batch = results.poll(Duration.ofMillis(100));
                long now = System.nanoTime();
                for (ConsumerRecord<byte[], byte[]> record : batch) {
                    String result = VerdictVerifier.text(record.value());
                    long place = verdicts.take(result);
                    if (place >= unmeasured) {
                        lastResult = now;
                        latency.recordValue(Math.max(0, now - due(place)) / 1_000);
                        stamp(place, record.timestamp());
                        if (probe != null) {
                            probe.offer(result, due(place), now);
                        }
                    }
                }
            }
        }
    }

    private void look() throws IOException {
        while (probe != null && running) {
            probe.look();
        }
    }

    private void stamp(long place, long millis) {
        if (place >= unmeasured && place % stride == 0) {
            Long other = stamps.putIfAbsent(place, millis);
            if (other != null) {
                stamps.remove(place);
                fromReceipt.recordValue(Math.abs(millis - other) * 1_000);
            }
        }
    }
}
