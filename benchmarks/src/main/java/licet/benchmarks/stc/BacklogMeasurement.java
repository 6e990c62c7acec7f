package licet.benchmarks.stc;

import java.io.IOException;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import licet.benchmarks.report.FigureNames;
import licet.generator.Occurrence;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Times a checker on events that were loaded beforehand. They are written in a transaction, which hides them until it
 * commits: so a process that is already warm meets the whole backlog at once, and the driver is idle while it works. The
 * time runs between the broker's stamps on the first result and the last, and the verdicts are checked afterwards.
 */
final class BacklogMeasurement {
    /** A larger backlog is loaded and timed in portions, because a broker ends a transaction after 15 minutes. */
    private static final int PORTION = 10_000_000;

    /** So many events are made side by side, and then sent in their order. */
    private static final int STEP = 4_000;

    private static final int TRANSACTION_MILLIS = 900_000;

    private final MeasuredPlatform licet;
    private final SubtaskTraffic traffic;
    private final Consumer<Occurrence> listener;
    private long judgingMillis;
    private long indexingNanos;

    BacklogMeasurement(MeasuredPlatform licet, SubtaskTraffic traffic, Consumer<Occurrence> listener) {
        this.licet = licet;
        this.traffic = traffic;
        this.listener = listener;
    }

    /** Returns a new producer that has begun a transaction. */
    static Producer<byte[], byte[]> transaction(MeasuredPlatform licet) {
        Producer<byte[], byte[]> producer = licet.servers.producer(
                ProductUnderTest.KafkaClientKind.BULK_PRODUCER,
                Map.of("transactional.id", licet.prefix + "driver", "transaction.timeout.ms", TRANSACTION_MILLIS));
        producer.initTransactions();
        producer.beginTransaction();
        return producer;
    }

    /**
     * Returns the events judged a second. Processor time and memory are those of the last portion.
     *
     * @throws IOException if a verdict is wrong or missing
     */
    double run(long events, OutcomeBuilder findings) throws IOException {
        for (long done = 0; done < events; done += PORTION) {
            portion((int) Math.min(PORTION, events - done), done + PORTION < events ? new OutcomeBuilder() : findings);
        }
        double throughput = events * 1e3 / judgingMillis;
        findings.figure("events", (double) events, "");
        findings.figure(FigureNames.THROUGHPUT, throughput, "events/s");
        if (licet.layout().indexes()) {
            findings.figure("throughput into the index", events * 1e9 / indexingNanos, "events/s");
        }
        return throughput;
    }

    private void portion(int count, OutcomeBuilder findings) throws IOException {
        long first = traffic.reserve(count);
        String topic = licet.topic(MeasuredPlatform.CHECKERS_EVENTS);
        try (KafkaConsumer<byte[], byte[]> results = licet.followResults();
                Producer<byte[], byte[]> producer = transaction(licet)) {
            for (int place = 0; place < count; place += STEP) {
                licet.progress.tick("events loaded", place, count);
                for (ProducerRecord<byte[], byte[]> event : LongStream.range(
                                first + place, first + Math.min(count, place + STEP))
                        .parallel()
                        .mapToObj(number -> traffic.record(topic, number))
                        .toList()) {
                    var unused = producer.send(event);
                }
            }
            producer.flush();
            work(producer, count, findings);
            verify(
                    results,
                    new VerdictVerifier(traffic, first, count, licet.layout().judges(), listener),
                    count);
        }
    }

    private void work(Producer<byte[], byte[]> producer, int count, OutcomeBuilder findings) throws IOException {
        long judged = licet.length(MeasuredPlatform.RESULTS);
        MeasuredIndex index = licet.layout().indexes() ? new MeasuredIndex(licet) : null;
        long indexed = index == null ? 0 : index.written();
        ResourceSampler usage = new ResourceSampler(licet, findings, Duration.ofSeconds(1));
        long start = System.nanoTime();
        producer.commitTransaction();
        licet.await("verdicts", count, () -> {
            long done = licet.length(MeasuredPlatform.RESULTS) - judged;
            if (usage.tick()) {
                findings.point("verdicts", "events", usage.seconds(), (double) done);
            }
            return done;
        });
        if (index != null) {
            licet.await("documents", count, () -> {
                usage.tick();
                return index.written() - indexed;
            });
            indexingNanos += System.nanoTime() - start;
        }
        usage.finish(count);
    }

    private void verify(KafkaConsumer<byte[], byte[]> results, VerdictVerifier verdicts, int count) throws IOException {
        LongSummaryStatistics stamps = new LongSummaryStatistics();
        licet.await("verdicts read", count, () -> {
            for (long start = System.nanoTime(); verdicts.distinct() < count && System.nanoTime() - start < 5e9; ) {
                for (ConsumerRecord<byte[], byte[]> record : results.poll(Duration.ofMillis(500))) {
                    if (verdicts.take(VerdictVerifier.text(record.value())) != VerdictVerifier.NONE) {
                        stamps.accept(record.timestamp());
                    }
                }
            }
            return verdicts.distinct();
        });
        verdicts.requireRight();
        judgingMillis += stamps.getMax() - stamps.getMin() + 1;
    }
}
