package licet.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import licet.consent.ConsentStore;
import licet.generator.Occurrence;
import licet.generator.Recipe;
import licet.generator.Scenario;
import licet.generator.Shape;
import licet.generator.ValueLists;
import licet.ingest.LogIngest;
import licet.policy.json.Json;
import licet.policy.vocabulary.Vocabulary;
import licet.system.harness.Api;
import licet.system.harness.Feed;
import org.awaitility.Awaitility;

/**
 * The generator's events and changes of consent, sent to a {@link Testbed} in stretches, and the proof that they
 * arrived. Every second change comes late, so that first verdicts are wrong and have to be repaired. The right verdicts
 * are the generator's own, which owe nothing to Licet's reasoners.
 */
final class FaultTraffic implements AutoCloseable {
    static final int EVENTS_A_SECOND = 50;

    private static final int USERS = 51;
    private static final long EVENT_MILLIS = 1_000 / EVENTS_A_SECOND;
    private static final long CHANGE_MILLIS = 400;
    private static final long LATE_MILLIS = 2_000;
    private static final long NEVER = Long.MAX_VALUE;

    /** The longest that any of some events waited, from the moment it fell due. */
    record Waits(Duration acknowledged, Duration judged, Duration indexed) {}

    private final Scenario scenario = new Scenario(
            Vocabulary.load(List.of()),
            new Recipe(
                    7,
                    USERS,
                    Recipe.Spread.UNIFORM,
                    Recipe.Drawing.RANDOM,
                    1,
                    3,
                    null,
                    CHANGE_MILLIS,
                    ValueLists.NONE));
    private final Shape shape = Shape.json(scenario);
    private final Testbed testbed;
    private final LedgerWatch ledger;
    private final VerdictWatch watch;
    private List<Feed> feeds = List.of();

    /** The stretch, in the scenario's milliseconds, which stand still between stretches. */
    private volatile long from;

    private volatile long to;

    /** The time by the clock at which the scenario would have begun, had it never stood still. */
    private volatile long origin;

    /** Stores everyone's first consent. */
    FaultTraffic(Testbed testbed) {
        this.testbed = testbed;
        watch = new VerdictWatch(testbed.cluster());
        ledger = new LedgerWatch(testbed);
        List<String> consents = IntStream.range(0, USERS)
                .mapToObj(user -> shape.consent(user, 0, Scenario.START))
                .toList();
        Testbed.eventually(() -> testbed.replicas(ConsentStore.NAME)
                .get(0)
                .post("/v1/consents", consents)
                .ok());
    }

    /** Begins a stretch. */
    void start() {
        from = to;
        to = NEVER;
        origin = System.currentTimeMillis() - from;
        feeds = List.of(
                feed(LogIngest.NAME, "/v1/events", number -> number * EVENT_MILLIS, 0, this::event),
                feed(
                        ConsentStore.NAME,
                        "/v1/consents",
                        number -> scenario.change(2 * number).elapsed(),
                        0,
                        number -> change(2 * number)),
                feed(
                        ConsentStore.NAME,
                        "/v1/consents",
                        number -> scenario.change(2 * number + 1).elapsed(),
                        LATE_MILLIS,
                        number -> change(2 * number + 1)));
    }

    /** The number of the event that falls due next. */
    long nextEvent() {
        return (to == NEVER ? System.currentTimeMillis() - origin + EVENT_MILLIS : to) / EVENT_MILLIS;
    }

    /** Waits until all that falls due within the next second has been acknowledged, judged and indexed. */
    void awaitFlow() {
        List<Long> before = feeds.stream().map(Feed::next).toList();
        awaitIndexed(nextEvent() + EVENTS_A_SECOND);
        Testbed.eventually(() -> assertThat(IntStream.range(0, feeds.size()))
                .as("feeds that advance")
                .allMatch(i -> feeds.get(i).next() > before.get(i)));
    }

    /** Ends the stretch, and returns once all of it has been acknowledged, judged and indexed. */
    void finish() {
        // A little ahead, so that no feed has passed it.
        to = (nextEvent() + 10) * EVENT_MILLIS;
        feeds.forEach(Feed::awaitEnd);
        feeds.forEach(Feed::close);
        awaitIndexed(to / EVENT_MILLIS);
    }

    /** Of the events from one number up to another, in the stretch that has just finished. */
    Waits waits(long first, long end) {
        return new Waits(
                longest(first, end, feeds.get(0)::acknowledgedAt),
                longest(first, end, number -> watch.judgedAt(eventId(number))),
                longest(first, end, number -> watch.indexedAt(eventId(number))));
    }

    /** Every event so far is counted once, the last stretch's have the right verdicts, and each store has every consent. */
    void assertNothingLost(Api index, List<Api> stores) throws IOException {
        List<String> consents = new ArrayList<>();
        IntStream.range(0, USERS).forEach(user -> consents.add(scenario.subject(user) + " " + Scenario.START));
        LongStream.iterate(0, number -> number + 1)
                .mapToObj(scenario::change)
                .takeWhile(change -> change.elapsed() < to)
                .forEach(change ->
                        consents.add(scenario.subject(change.user()) + " " + (Scenario.START + change.elapsed())));
        Testbed.eventually(() -> {
            JsonNode statistics = index.get("/v1/stats").ok();
            assertThat(statistics.get("pendingRechecks").asText()).isEqualTo("0");
            assertThat(statistics.get("events").asLong()).isEqualTo(to / EVENT_MILLIS);
            assertThat(statistics.get("consents").asInt()
                            + statistics.get("revocations").asInt())
                    .isEqualTo(consents.size());
        });
        assertRightVerdicts(index, from);
        ledger.assertSound(index);
        for (Api store : stores) {
            Api.Reply export = answer(() -> store.get("/v1/consents"));
            assertSame(
                    consents,
                    export.text()
                            .lines()
                            .map(Json::parse)
                            .map(version -> version.get("userID").asText() + " "
                                    + version.get("timestamp").asLong())
                            .toList());
        }
    }

    /** The index has each event from a time of the scenario on, once and with the right verdict. */
    void assertRightVerdicts(Api index, long since) {
        List<JsonNode> results = index.events("from=" + (Scenario.START + since));
        assertSame(
                LongStream.range(since / EVENT_MILLIS, to / EVENT_MILLIS)
                        .mapToObj(number -> eventId(number) + " "
                                + scenario.event(number, number * EVENT_MILLIS)
                                        .reason()
                                        .key())
                        .toList(),
                results.stream()
                        .map(result -> result.get("eventID").asText() + " "
                                + result.get("reason").asText())
                        .toList());
    }

    /**
     * In the stretch that has just finished, each first verdict is right if the consent that governs its event had been
     * acknowledged when the event fell due, which is before it was sent. That includes the verdicts of a replaced checker.
     */
    void assertFirstVerdictsFollowAcknowledgedConsents() {
        Map<String, String> expected = new HashMap<>();
        Map<Integer, Long> acknowledgedAt = new HashMap<>();
        int afterAChange = 0;
        long change = 0;
        for (long number = from / EVENT_MILLIS; number < to / EVENT_MILLIS; number++) {
            long elapsed = number * EVENT_MILLIS;
            for (; scenario.change(change).elapsed() <= elapsed; change++) {
                if (scenario.change(change).elapsed() >= from) {
                    Feed feed = feeds.get(1 + (int) (change % 2));
                    acknowledgedAt.put(scenario.change(change).user(), feed.acknowledgedAt(change / 2));
                }
            }
            Occurrence event = scenario.event(number, elapsed);
            if (acknowledgedAt.getOrDefault(event.user(), 0L) < origin + elapsed) {
                expected.put(eventId(number), event.reason().key());
                afterAChange += acknowledgedAt.containsKey(event.user()) ? 1 : 0;
            }
        }
        assertThat(afterAChange).as("events that follow a change of consent").isPositive();
        assertThat(watch.firstVerdicts())
                .filteredOn(
                        verdict -> expected.containsKey(verdict.get("eventID").asText()))
                .hasSizeGreaterThanOrEqualTo(expected.size())
                .allSatisfy(verdict -> assertThat(verdict.get("reason").asText())
                        .isEqualTo(expected.get(verdict.get("eventID").asText())));
    }

    private static Api.Reply answer(Supplier<Api.Reply> request) {
        return Awaitility.await().atMost(Duration.ofMinutes(2)).until(request::get, reply -> reply.status() == 200);
    }

    /** Names the differences only, since the lists are long. */
    private static void assertSame(List<String> expected, List<String> found) {
        Set<String> missing = new TreeSet<>(expected);
        found.forEach(missing::remove);
        Set<String> unexpected = new TreeSet<>(found);
        expected.forEach(unexpected::remove);
        assertThat(missing)
                .as("missing, where these are unexpected: %s", unexpected)
                .isEmpty();
        assertThat(found.size())
                .as("how many, where these are unexpected: %s", unexpected)
                .isEqualTo(expected.size());
    }

    private void awaitIndexed(long end) {
        Testbed.eventually(() -> assertThat(LongStream.range(from / EVENT_MILLIS, end)
                        .filter(number -> !watch.isIndexed(eventId(number)))
                        .count())
                .as("events not indexed")
                .isZero());
    }

    private Duration longest(long first, long end, LongUnaryOperator time) {
        return Duration.ofMillis(LongStream.range(first, end)
                .map(number -> time.applyAsLong(number) - origin - number * EVENT_MILLIS)
                .max()
                .orElseThrow());
    }

    private Feed feed(
            String service, String path, LongUnaryOperator elapsed, long lateness, LongFunction<String> records) {
        Feed.Source source = new Feed.Source() {
            @Override
            public long dueAt(long number) {
                long time = elapsed.applyAsLong(number);
                return time < to ? origin + time + lateness : NEVER;
            }

            @Override
            public String record(long number) {
                return records.apply(number);
            }
        };
        long first = LongStream.iterate(0, number -> number + 1)
                .filter(number -> elapsed.applyAsLong(number) >= from)
                .findFirst()
                .orElseThrow();
        return new Feed(testbed.replicas(service), path, source, first);
    }

    private String event(long number) {
        long elapsed = number * EVENT_MILLIS;
        return shape.event(scenario.event(number, elapsed), Scenario.START + elapsed);
    }

    private String eventId(long number) {
        return scenario.identifiers().event(number).toString();
    }

    private String change(long number) {
        Scenario.Revision change = scenario.change(number);
        return shape.consent(change.user(), change.version(), Scenario.START + change.elapsed());
    }

    @Override
    public void close() {
        feeds.forEach(Feed::close);
        watch.close();
        ledger.close();
    }
}
