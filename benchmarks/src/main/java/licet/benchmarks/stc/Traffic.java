package licet.benchmarks.stc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import licet.generator.Occurrence;
import licet.generator.Recipe;
import licet.generator.Scenario;
import licet.generator.Shape;
import licet.generator.ValueLists;
import licet.policy.vocabulary.Vocabulary;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A job's consents and events. Events are numbered across its phases, and dated in March 2024 so that no verdict hangs on a clock. */
final class Traffic {
    /** Events before the stream are dated within so many milliseconds, and the stream starts after them. */
    private static final long PAST = Duration.ofDays(20).toMillis();

    private static final int BATCH_BYTES = 4 << 20;

    final Scenario scenario;
    private final Shape shape;
    private long next;

    // Set before the stream's threads start.
    private long firstOfStream = Long.MAX_VALUE;
    private double rate = 1;

    Traffic(Vocabulary vocabulary, Settings settings, long seed, Load load) {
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
                        ValueLists.NONE));
        shape = Shape.json(scenario);
    }

    /** Sets some numbers aside, and returns the first. */
    long reserve(long count) {
        next += count;
        return next - count;
    }

    /** Starts the clock by which consents change, at the next event. */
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

    void sendChange(Http api, long number) throws IOException {
        Scenario.Revision change = scenario.change(number);
        api.store(
                "/v1/consents",
                shape.consent(change.user(), change.version(), Scenario.START + PAST + change.elapsed())
                        .getBytes(UTF_8),
                1);
    }

    /** Stores everyone's first consent, and waits until it has settled. */
    void sendConsents(Installation licet) throws IOException {
        int users = scenario.recipe().users();
        long applied = licet.versionsApplied();
        StringBuilder batch = new StringBuilder();
        int sent = 0;
        for (int user = 0; user < users; user++) {
            if (batch.append(shape.consent(user, 0, Scenario.START))
                                    .append('\n')
                                    .length()
                            > BATCH_BYTES
                    || user == users - 1) {
                licet.api().store("/v1/consents", batch.toString().getBytes(UTF_8), user + 1 - sent);
                sent = user + 1;
                batch.setLength(0);
                licet.progress.tick("consents sent", sent, users);
            }
        }
        licet.awaitConsents(applied + users);
    }

    private long elapsed(long number) {
        return number < firstOfStream ? 0 : (long) ((number - firstOfStream) * 1e3 / rate);
    }
}
