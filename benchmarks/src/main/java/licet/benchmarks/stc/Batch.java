package licet.benchmarks.stc;

import java.io.IOException;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;
import licet.generator.Occurrence;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;

/**
 * Times a checker on events that were loaded beforehand. They are written in a transaction, which hides them until it
 * commits: so a process that is already warm meets the whole backlog at once, and the driver is idle while it works. The
 * time runs between the broker's stamps on the first result and the last, and the verdicts are checked afterwards.
 */
final class Batch {
    /** More than this is loaded and timed in portions, since a broker lets a transaction last 15 minutes. */
    private static final int PORTION = 10_000_000;

    private static final int TRANSACTION_MILLIS = 900_000;

    private final Installation licet;
    private final Traffic traffic;
    private final Consumer<Occurrence> listener;
    private long judgingMillis;
    private long indexingNanos;

    Batch(Installation licet, Traffic traffic, Consumer<Occurrence> listener) {
        this.licet = licet;
        this.traffic = traffic;
        this.listener = listener;
    }

    /** A producer within a transaction that it has begun. */
    static Producer<byte[], byte[]> transaction(Installation licet) {
        Producer<byte[], byte[]> producer = licet.site.producer(
                Product.Client.BULK_PRODUCER,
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
    double run(long events, Findings findings) throws IOException {
        for (long done = 0; done < events; done += PORTION) {
            portion((int) Math.min(PORTION, events - done), done + PORTION < events ? new Findings() : findings);
        }
        double throughput = events * 1e3 / judgingMillis;
        findings.figure("events", (double) events, "");
        findings.figure(Streaming.THROUGHPUT, throughput, "events/s");
        if (licet.setup().indexes()) {
            findings.figure("throughput into the index", events * 1e9 / indexingNanos, "events/s");
        }
        return throughput;
    }

    private void portion(int count, Findings findings) throws IOException {
        long first = traffic.reserve(count);
        String topic = licet.topic(Installation.CHECKERS_EVENTS);
        try (KafkaConsumer<byte[], byte[]> results = licet.followResults();
                Producer<byte[], byte[]> producer = transaction(licet)) {
            for (int place = 0; place < count; place++) {
                var unused = producer.send(traffic.record(topic, first + place));
                if (place % 10_000 == 0) {
                    licet.progress.tick("events loaded", place, count);
                }
            }
            producer.flush();
            work(producer, count, findings);
            verify(results, new Verdicts(traffic, first, count, licet.setup().judges(), listener), count);
        }
    }

    private void work(Producer<byte[], byte[]> producer, int count, Findings findings) throws IOException {
        long judged = licet.length(Installation.RESULTS);
        ResultIndex index = licet.setup().indexes() ? new ResultIndex(licet) : null;
        long indexed = index == null ? 0 : index.written();
        Usage usage = new Usage(licet, findings, Duration.ofSeconds(1));
        long start = System.nanoTime();
        producer.commitTransaction();
        licet.await("verdicts", count, () -> {
            long done = licet.length(Installation.RESULTS) - judged;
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

    private void verify(KafkaConsumer<byte[], byte[]> results, Verdicts verdicts, int count) throws IOException {
        LongSummaryStatistics stamps = new LongSummaryStatistics();
        licet.await("verdicts read", count, () -> {
            for (long start = System.nanoTime(); verdicts.distinct() < count && System.nanoTime() - start < 5e9; ) {
                for (ConsumerRecord<byte[], byte[]> record : results.poll(Duration.ofMillis(500))) {
                    if (verdicts.take(Verdicts.text(record.value())) != Verdicts.NONE) {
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
