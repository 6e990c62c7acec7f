package licet.benchmarks.stc;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import licet.benchmarks.harness.BackgroundWork;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.report.FigureNames;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes the same events to {@code policy-log} as fast as they are taken: over HTTP, and with a plain producer. */
final class IngestionMeasurement {
    /** This is the number of events that {@code licet import} sends in one request. */
    private static final int BATCH = 2_000;

    private static final int BATCHES = 25;

    /** With this many requests in flight, Licet has work to do while some of them wait for Kafka. */
    private static final int CONNECTIONS = 4;

    /** Sends events for a time, and returns how many were stored. */
    private interface EventSender {
        long send(Duration time) throws IOException;
    }

    private final MeasuredPlatform licet;

    // The events are made beforehand, so that the generator's time counts on neither side.
    private final List<ProducerRecord<byte[], byte[]>> records;
    private final List<byte[]> bodies = new ArrayList<>();

    IngestionMeasurement(MeasuredPlatform licet, SubtaskTraffic traffic) {
        this.licet = licet;
        String topic = licet.topic(MeasuredPlatform.CHECKERS_EVENTS);
        records = IntStream.range(0, BATCH * BATCHES)
                .mapToObj(number -> traffic.record(topic, number))
                .toList();
        for (int from = 0; from < records.size(); from += BATCH) {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            records.subList(from, from + BATCH).forEach(record -> {
                body.writeBytes(record.value());
                body.write('\n');
            });
            bodies.add(body.toByteArray());
        }
    }

    OutcomeBuilder overHttp(Duration duration) throws IOException {
        return measure("HTTP", duration, time -> {
            long start = System.nanoTime();
            AtomicInteger batches = new AtomicInteger();
            BackgroundWork.several(CONNECTIONS, () -> {
                while (System.nanoTime() - start < time.toNanos()) {
                    licet.api().store("/v1/events", bodies.get(batches.getAndIncrement() % BATCHES), BATCH);
                }
            });
            return (long) batches.get() * BATCH;
        });
    }

    OutcomeBuilder withProducer(Duration duration) throws IOException {
        try (Producer<byte[], byte[]> producer =
                licet.servers.producer(ProductUnderTest.KafkaClientKind.BULK_PRODUCER, Map.of())) {
            return measure("a plain producer", duration, time -> {
                long sent = 0;
                for (long start = System.nanoTime();
                        System.nanoTime() - start < time.toNanos();
                        sent += records.size()) {
                    for (ProducerRecord<byte[], byte[]> record : records) {
                        var unused = producer.send(record);
                    }
                }
                producer.flush();
                return sent;
            });
        }
    }

    private OutcomeBuilder measure(String how, Duration duration, EventSender sender) throws IOException {
        licet.progress.say("writing by " + how + " for " + NumberText.time(duration));
        long before = licet.length(MeasuredPlatform.CHECKERS_EVENTS);
        OutcomeBuilder findings = new OutcomeBuilder();
        ResourceSampler usage = new ResourceSampler(licet, findings, duration);
        long sent = sender.send(duration);
        findings.figure(FigureNames.THROUGHPUT, sent / usage.seconds(), "events/s");
        usage.finish(sent);
        licet.progress.say(NumberText.number(findings.get(FigureNames.THROUGHPUT)) + " events/s");
        long stored = licet.length(MeasuredPlatform.CHECKERS_EVENTS) - before;
        if (stored != sent) {
            throw new IOException(
                    how + " stored " + NumberText.number(stored) + " events of " + NumberText.number(sent));
        }
        return findings;
    }
}
