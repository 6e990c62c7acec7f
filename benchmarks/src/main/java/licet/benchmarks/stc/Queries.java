package licet.benchmarks.stc;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import licet.generator.Occurrence;
import licet.generator.Scenario;

/** STC-bench's Q1 to Q14, with the totals that their answers must have. It counts the stored events as it hears of them. */
final class Queries implements Consumer<Occurrence> {
    static final int OF_SUBJECT = 7;
    static final int COUNT = 2 * OF_SUBJECT;

    private static final int ALL = 0;
    private static final int PASSED = 1;
    private static final int FAILED = 2;
    private static final int OF_APPLICATION = 3;

    /** {@code member} holds the answer's number of the events that are {@code counted}. */
    private record Query(String route, String member, int counted) {}

    private final Installation licet;
    private final Scenario scenario;
    private final String application;
    private final List<Query> queries;
    private final boolean growing;

    /** For each kind of count, each user's, and last everyone's. */
    private final long[][] counts;

    private final LoadingCache<Integer, Http> subjects;

    /** {@code growing} is whether more events arrive, so that totals may be larger. */
    Queries(Installation licet, Scenario scenario, boolean growing) {
        this.licet = licet;
        this.scenario = scenario;
        this.growing = growing;
        application = scenario.applications().get(0);
        counts = new long[4][scenario.recipe().users() + 1];
        subjects = Caffeine.newBuilder()
                .maximumSize(10_000)
                .build(user -> licet.api().as(licet.tokens.token(scenario.subject(user))));
        queries = List.of(
                new Query("events?limit=1000", "total", ALL),
                new Query("stats", "passed", PASSED),
                new Query("stats", "failed", FAILED),
                new Query("events?limit=1000&compliant=true", "total", PASSED),
                new Query("events?limit=1000&compliant=false", "total", FAILED),
                new Query("events?limit=100", "total", ALL),
                new Query("events?limit=1000&process=" + application, "total", OF_APPLICATION));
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
     * Asks the query of a number from 1 to 14; {@code turn} picks the subject.
     *
     * @throws IOException if the answer is wrong
     */
    void ask(int number, long turn) throws IOException {
        Query query = queries.get((number - 1) % OF_SUBJECT);
        int user = number > OF_SUBJECT ? scenario.recipe().users() : user(turn);
        String reply = Verdicts.text(
                number > OF_SUBJECT ? licet.api().get("/v1/" + query.route) : ofSubject(user, query.route));
        int from = reply.lastIndexOf('"' + query.member + "\":") + query.member.length() + 3;
        String found =
                reply.substring(from, Math.min(reply.length(), from + 20)).replaceFirst("\\D.*", "");
        long right = counts[query.counted][user];
        if (found.isEmpty() || (growing ? Long.parseLong(found) < right : Long.parseLong(found) != right)) {
            throw new IOException("Q" + number + " has a wrong answer: " + found + " events, not " + right);
        }
    }

    /** A subject's last events, or their consent. */
    void lookUp(long turn) throws IOException {
        if (turn % 2 == 0) {
            ask(6, turn);
        } else {
            ofSubject(user(turn), "consent/history");
        }
    }

    /** Everyone's events over time, and by one of their attributes. */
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
