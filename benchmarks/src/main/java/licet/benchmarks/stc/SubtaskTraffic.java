package licet.benchmarks.stc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import licet.benchmarks.harness.HttpEndpoint;
import licet.generator.Occurrence;
import licet.generator.Recipe;
import licet.generator.Scenario;
import licet.generator.Shape;
import licet.generator.ValueLists;
import licet.policy.vocabulary.Vocabulary;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Makes a subtask's consents and events. One sequence numbers the events of the warm-up, the backlog and the stream.
 * Their dates count from 1 March 2024, so that no verdict depends on the clock and no event lies in the future.
 */
final class SubtaskTraffic {
    /** Events that precede the stream are dated within this many milliseconds, and the stream's dates follow. */
    private static final long PAST = Duration.ofDays(20).toMillis();

    final Scenario scenario;
    private final Shape shape;
    private long next;

    // These two need no lock, because they are set before the stream's threads start.
    private long firstOfStream = Long.MAX_VALUE;
    private double rate = 1;

    SubtaskTraffic(Vocabulary vocabulary, BenchSettings settings, long seed, SubtaskLoad load) {
        scenario = new Scenario(
                vocabulary,
                new Recipe(
                        seed,
                        load.users(),
                        settings.spread(),
                        settings.drawing(),
                        load.policies(),
                        load.policies(),
                        load.passRatio(),
                        load.changeMillis(),
                        ValueLists.NONE),
                load.listLength());
        shape = Shape.json(scenario);
    }

    /** Reserves the next {@code count} event numbers, and returns the first of them. */
    long reserve(long count) {
        next += count;
        return next - count;
    }

    /** Makes the next event the first of the stream. The times of the consent changes count from that event. */
    void startClock(double eventsASecond) {
        firstOfStream = next;
        rate = eventsASecond;
    }

    /** How many changes of consent precede an event. */
    long changesBefore(long number) {
        long gap = scenario.recipe().changeMillis();
        return gap == 0 ? 0 : elapsed(number) / gap;
    }

    Occurrence occurrence(long number) {
        return scenario.event(number, elapsed(number));
    }

    ProducerRecord<byte[], byte[]> record(String topic, long number) {
        Occurrence event = occurrence(number);
        long time = Scenario.START + (number < firstOfStream ? number % PAST : PAST + elapsed(number));
        return new ProducerRecord<>(
                topic,
                scenario.subject(event.user()).getBytes(UTF_8),
                shape.event(event, time).getBytes(UTF_8));
    }

    /** The JSON of an event that precedes any stream. */
    byte[] event(long number) {
        return record("", number).value();
    }

    void sendChange(HttpEndpoint api, long number) throws IOException {
        Scenario.Revision change = scenario.change(number);
        api.store(
                "/v1/consents",
                shape.consent(change.user(), change.version(), Scenario.START + PAST + change.elapsed())
                        .getBytes(UTF_8),
                1);
    }

    /** Stores everyone's first consent, and waits until every service has read them. */
    void sendConsents(MeasuredPlatform licet) throws IOException {
        int users = scenario.recipe().users();
        long applied = licet.versionsApplied();
        licet.api()
                .storeAll(
                        "/v1/consents",
                        users,
                        user -> shape.consent(user, 0, Scenario.START).getBytes(UTF_8),
                        sent -> licet.progress.tick("consents sent", sent, users));
        licet.awaitConsents(applied + users);
    }

    private long elapsed(long number) {
        return number < firstOfStream ? 0 : (long) ((number - firstOfStream) * 1e3 / rate);
    }
}
