package licet.benchmarks.stc;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.report.FigureNames;
import licet.generator.Occurrence;
import licet.generator.Scenario;

/**
 * Asks STC-bench's queries Q1 to Q14, and checks the total in each answer. It learns the right totals by being given
 * each event that is stored.
 */
final class StcQueries implements Consumer<Occurrence> {
    static final int OF_SUBJECT = FigureNames.QUERIES / 2;

    private static final int ALL = 0;
    private static final int PASSED = 1;
    private static final int FAILED = 2;
    private static final int OF_APPLICATION = 3;

    /**
     * {@code member} is the JSON field of the answer that holds the total, and {@code counted} says of which events.
     */
    private record CountingQuery(String route, String member, int counted) {}

    private final MeasuredPlatform licet;
    private final Scenario scenario;
    private final String application;
    private final List<CountingQuery> queries;
    private final boolean growing;

    /**
     * The right totals, by kind of count and then by user. The entry after the last user's is the total of all users.
     */
    private final long[][] counts;

    private final LoadingCache<Integer, HttpEndpoint> subjects;

    /** If {@code growing} is true, events keep arriving, so an answer may exceed the totals that were counted here. */
    StcQueries(MeasuredPlatform licet, Scenario scenario, boolean growing) {
        this.licet = licet;
        this.scenario = scenario;
        this.growing = growing;
        application = scenario.applications().get(0);
        counts = new long[4][scenario.recipe().users() + 1];
        subjects = Caffeine.newBuilder()
                .maximumSize(10_000)
                .build(user -> licet.api().as(licet.tokens.token(scenario.subject(user))));
        queries = List.of(
                new CountingQuery("events?limit=1000", "total", ALL),
                new CountingQuery("stats", "passed", PASSED),
                new CountingQuery("stats", "failed", FAILED),
                new CountingQuery("events?limit=1000&compliant=true", "total", PASSED),
                new CountingQuery("events?limit=1000&compliant=false", "total", FAILED),
                new CountingQuery("events?limit=100", "total", ALL),
                new CountingQuery("events?limit=1000&process=" + application, "total", OF_APPLICATION));
    }

    @Override
    public void accept(Occurrence event) {
        count(ALL, event);
        count(event.reason().compliant() ? PASSED : FAILED, event);
        if (event.application().equals(application)) {
            count(OF_APPLICATION, event);
        }
    }

    private void count(int kind, Occurrence event) {
        counts[kind][event.user()]++;
        counts[kind][scenario.recipe().users()]++;
    }

    /**
     * Asks the query with the given number, from 1 to 14. {@code turn} seeds the choice of the subject.
     *
     * @throws IOException if the answer is wrong
     */
    void ask(int number, long turn) throws IOException {
        CountingQuery query = queries.get((number - 1) % OF_SUBJECT);
        int user = number > OF_SUBJECT ? scenario.recipe().users() : user(turn);
        String reply = VerdictVerifier.text(
                number > OF_SUBJECT ? licet.api().get("/v1/" + query.route) : ofSubject(user, query.route));
        int from = reply.lastIndexOf('"' + query.member + "\":") + query.member.length() + 3;
        String found =
                reply.substring(from, Math.min(reply.length(), from + 20)).replaceFirst("\\D.*", "");
        long right = counts[query.counted][user];
        if (found.isEmpty() || (growing ? Long.parseLong(found) < right : Long.parseLong(found) != right)) {
            throw new IOException("Q" + number + " has a wrong answer: " + found + " events, not " + right);
        }
    }

    /** Makes a short lookup, which alternates between a subject's latest events and their consent history. */
    void lookUp(long turn) throws IOException {
        if (turn % 2 == 0) {
            ask(6, turn);
        } else {
            ofSubject(user(turn), "consent/history");
        }
    }

    /** Makes an analytical query, which counts everyone's events by day and by one attribute. */
    void analyse(long turn) throws IOException {
        licet.api()
                .get("/v1/stats?interval=day&by="
                        + List.of("process", "purpose", "data", "reason").get((int) (turn % 4)));
    }

    private byte[] ofSubject(int user, String route) throws IOException {
        return subjects.get(user).get("/v1/subjects/" + scenario.subject(user) + "/" + route);
    }

    private int user(long turn) {
        return new SplittableRandom(turn).nextInt(scenario.recipe().users());
    }
}
