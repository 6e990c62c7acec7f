package licet.benchmarks.stc;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes the same events to {@code policy-log} as fast as they are taken: over HTTP, and with a plain producer. */
final class Ingestion {
    /** As {@code licet import} sends them. */
    private static final int BATCH = 2_000;

    private static final int BATCHES = 25;

    /** Enough that Licet has work while some wait for Kafka. */
    private static final int CONNECTIONS = 4;

    /** Sends events for a time, and returns how many were stored. */
    private interface Sender {
        long send(Duration time) throws IOException;
    }

    private final Installation licet;

    // Made beforehand, so that neither side pays for the generator.
    private final List<ProducerRecord<byte[], byte[]>> records;
    private final List<byte[]> bodies = new ArrayList<>();

    Ingestion(Installation licet, Traffic traffic) {
        this.licet = licet;
        String topic = licet.topic(Installation.CHECKERS_EVENTS);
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

    Findings overHttp(Duration duration) throws IOException {
        return measure("HTTP", duration, time -> {
            long start = System.nanoTime();
            AtomicInteger batches = new AtomicInteger();
            Background.several(CONNECTIONS, () -> {
                while (System.nanoTime() - start < time.toNanos()) {
                    licet.api().store("/v1/events", bodies.get(batches.getAndIncrement() % BATCHES), BATCH);
                }
            });
            return (long) batches.get() * BATCH;
        });
    }

    Findings withProducer(Duration duration) throws IOException {
        try (Producer<byte[], byte[]> producer = licet.site.producer(Product.Client.BULK_PRODUCER, Map.of())) {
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

    private Findings measure(String how, Duration duration, Sender sender) throws IOException {
        licet.progress.say("writing by " + how + " for " + Words.time(duration));
        long before = licet.length(Installation.CHECKERS_EVENTS);
        Findings findings = new Findings();
        Usage usage = new Usage(licet, findings, duration);
        long sent = sender.send(duration);
        findings.figure(Streaming.THROUGHPUT, sent / usage.seconds(), "events/s");
        usage.finish(sent);
        licet.progress.say(Words.number(findings.get(Streaming.THROUGHPUT)) + " events/s");
        long stored = licet.length(Installation.CHECKERS_EVENTS) - before;
        if (stored != sent) {
            throw new IOException(how + " stored " + Words.number(stored) + " events of " + Words.number(sent));
        }
        return findings;
    }
}
