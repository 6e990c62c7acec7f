package licet.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import licet.policy.json.Arrival;
import licet.policy.json.ResultJson;
import licet.policy.model.Event;
import licet.policy.model.Limits;
import licet.policy.model.Policy;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Reason;
import licet.policy.verdict.Result;
import org.junit.jupiter.api.Test;

/** A long history is condensed, and is walked once for all its events. Neither may change a verdict. */
class LongHistoryTest {
    private static final Engine ENGINE = Engine.builtIn("compiled");
    private static final CompiledTimeline NOTHING = ENGINE.judge().compile(Timeline.EMPTY);
    private static final long T0 = 1_709_251_200_000L;
    private static final List<String> PURPOSES = List.of("news", "marketing", "health", "telemarketing");

    @Test
    void historyThatGrowsBetweenItsEvents_givesTheResultsOfOneReadAtOnce() {
        Set<Reason> seen = new HashSet<>();
        for (int seed = 0; seed < 10; seed++) {
            Random random = new Random(seed);
            CompiledTimeline growing = NOTHING;
            List<Version> versions = new ArrayList<>();
            for (int step = 0; step < 150; step++) {
                Version version = randomVersion(random, step);
                versions.add(version);
                growing = growing.with(version);
                Event event =
                        event(T0 + 10L * (random.nextBoolean() ? step + 1 : random.nextInt(step + 9)), pick(random));

                Result result = judge(event, growing);

                assertThat(ENGINE.show(result))
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(ENGINE.show(judge(event, compile(versions))));
                // No two versions are alike once their policies are numbered, so none is left out.
                assertThat(result.reason())
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(judge(event, numbered(growing.timeline())).reason());
                seen.add(result.reason());
            }
        }
        assertThat(seen).contains(Reason.PERMITTED, Reason.NOT_COVERED, Reason.WITHDRAWN, Reason.OBJECTED);
    }

    @Test
    void result_namesTheLatestVersions_andCountsTheRest() {
        List<Version> versions = banner(2_000);

        JsonNode result = ENGINE.show(judge(event(T0 + 5_000, "news"), compile(versions)));

        assertThat(result.path("consents").valueStream().map(JsonNode::asText))
                .containsExactlyElementsOf(versions.subList(2_000 - 32, 2_000).stream()
                        .map(Version::identity)
                        .toList());
        assertThat(result.path("consentsMore").asInt()).isEqualTo(2_000 - 32);
        assertThat(result.at("/explanation/coveredBy/0/consentID").asText()).isEqualTo("page-1999");
        assertThat(ResultJson.write(judge(event(T0 + 5_000, "news"), compile(versions))).length)
                .isEqualTo(ResultJson.write(judge(event(T0 + 5_000, "news"), compile(banner(1_500)))).length);
    }

    @Test
    void withdrawingTheLatestOfManyEqualGrants_leavesTheOthersInForce() {
        CompiledTimeline timeline = compile(banner(100)).with(version(T0 + 200, "'consentID': 'page-99'"));

        assertThat(ENGINE.show(judge(event(T0 + 300, "news"), timeline))
                        .at("/explanation/coveredBy/0/consentID")
                        .asText())
                .isEqualTo("page-98");
        assertThat(ENGINE.judge().standing(timeline, T0 + 300).grants()).hasSize(99);
    }

    @Test
    void historyPastItsLimit_isUndecided() {
        String evidence = ", 'evidence': '" + "x".repeat(1_000_000) + "'";
        CompiledTimeline timeline = NOTHING;
        for (int i = 0; timeline.timeline().bytes() <= Limits.FULL_HISTORY_BYTES; i++) {
            assertThat(judge(event(T0 + 100, "news"), timeline).reason()).isNotEqualTo(Reason.UNDECIDED);
            timeline = timeline.with(version(T0 + i, grant("news") + evidence));
        }

        assertThat(judge(event(T0 + 100, "news"), timeline).reason()).isEqualTo(Reason.UNDECIDED);
    }

    @Test
    void tooMuchInForceAtOnce_isUndecided_untilItIsWithdrawn() {
        Version one = version(T0, grant("urn:" + "x".repeat(500)));
        List<Version> versions = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            Version own = version(T0, "'consentID': '" + i + "', " + grant("news"));
            List<Policy> policies =
                    new ArrayList<>(Collections.nCopies(990 + i, one.policies().get(0)));
            policies.addAll(own.policies());
            versions.add(own.withPolicies(policies));
        }
        versions.add(version(T0 + 2, ""));

        assertThat(judge(event(T0 + 1, "news"), compile(versions)).reason()).isEqualTo(Reason.UNDECIDED);
        assertThat(judge(event(T0 + 2, "news"), compile(versions)).reason()).isEqualTo(Reason.WITHDRAWN);
    }

    private static List<Version> banner(int pages) {
        return IntStream.range(0, pages)
                .mapToObj(i -> version(T0 + i, "'consentID': 'page-" + i + "', " + grant("news")))
                .toList();
    }

    /** Received at a time of its own, and dated then, earlier, later or not at all. */
    private static Version randomVersion(Random random, int step) {
        long received = T0 + 10L * step;
        String id = "'consentID': 'c" + random.nextInt(30) + "'";
        String scope = "[{'purpose': '" + pick(random) + "'}]";
        int kind = random.nextInt(40);
        ObjectNode record = Story.json(
                kind == 0
                        ? ""
                        : kind < 6
                                ? "'withdraws': " + scope
                                : kind < 8
                                        ? id + ", 'objections': " + scope
                                        : kind < 14 ? id : id + ", " + grant(pick(random)));
        if (random.nextBoolean()) {
            record.put("timestamp", received + (kind < 14 ? -random.nextInt(50) : random.nextInt(101) - 50));
        }
        if (kind >= 14 ? random.nextInt(3) == 0 : record.has("objections")) {
            record.put("expires", received + 60 + random.nextInt(200));
        }
        return ENGINE.version(
                Version.Kind.CONSENT, record, Arrival.of(received, "test").withOwner("one"), warning -> {});
    }

    /** Versions that win a tie by their hash must go on winning it, so only those with a time of their own are numbered. */
    private static CompiledTimeline numbered(Timeline timeline) {
        List<Version> all =
                timeline.entries().stream().map(Timeline.Entry::version).toList();
        return compile(all.stream()
                .map(version -> all.stream()
                                        .filter(other -> other.timestamp() == version.timestamp())
                                        .count()
                                > 1
                        ? version
                        : version.withPolicies(version.policies().stream()
                                .map(policy ->
                                        new Policy(policy.terms(), null, null, "{\"_id\":" + version.timestamp() + "}"))
                                .toList()))
                .toList());
    }

    private static String pick(Random random) {
        return PURPOSES.get(random.nextInt(PURPOSES.size()));
    }

    private static String grant(String purpose) {
        return "'simplePolicies': [{" + use(purpose) + "}]";
    }

    private static String use(String purpose) {
        return "'data': 'location', 'purpose': '" + purpose + "', 'storage': 'eu', " + Story.HOW;
    }

    private static Version version(long time, String fields) {
        return ENGINE.version(
                Version.Kind.CONSENT,
                Story.json(fields),
                Arrival.of(time, "test").withOwner("one"),
                warning -> {});
    }

    private static Event event(long time, String purpose) {
        return ENGINE.event(Story.json(use(purpose)).put("userID", "one"), Arrival.of(time, "test"), warning -> {});
    }

    private static CompiledTimeline compile(List<Version> versions) {
        return ENGINE.judge().compile(Timeline.of(versions));
    }

    private static Result judge(Event event, CompiledTimeline consent) {
        return ENGINE.judge().judge(event, consent, NOTHING, T0);
    }
}
