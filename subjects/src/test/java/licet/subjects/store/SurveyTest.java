package licet.subjects.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.Engine;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.PolicyJson;
import licet.policy.model.Event;
import licet.policy.model.Measure;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import licet.policy.verdict.CompiledTimeline;
import licet.policy.verdict.Judge;
import licet.runtime.consentlog.Change;
import licet.subjects.MemoryLog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SurveyTest {

    private static final Engine ENGINE = Engine.builtIn("compiled");
    private static final Judge JUDGE = ENGINE.judge();
    private static final long T0 = 1_709_251_200_000L;
    private static final long LATER = T0 + 1_000_000;
    private static final List<String> DATA =
            List.of("'anydata'", "'location'", "'health'", "['location', 'profile']", "'profile'");
    private static final List<String> PURPOSES = List.of("'anypurpose'", "'marketing'", "'telemarketing'", "'health'");
    private static final List<String> STORAGES = List.of(
            "'anylocation'",
            "'eu'",
            "{'location': 'eu', 'days': 30}",
            "{'location': 'eu', 'days': {'min': 31, 'max': 90}}",
            "{'location': 'eu', 'days': {'min': 10, 'max': 60}}");

    @AutoClose
    private final MemoryLog log;

    private final Map<String, List<Version>> versions = new HashMap<>();
    private final List<String> loaded = new ArrayList<>();

    SurveyTest(@TempDir Path folder) throws IOException {
        log = new MemoryLog(folder);
    }

    @Test
    void survey_ofRandomHistories_answersAsEachHistoryDoes() throws IOException {
        Random random = new Random(1);
        Set<Boolean> seen = new HashSet<>();
        for (int round = 0; round < 60; round++) {
            for (int i = 0; i < 25; i++) {
                write("s" + random.nextInt(400), randomVersion(random, T0 + round));
            }
            Version registered = ENGINE.version(
                    Version.Kind.APPLICATION,
                    json("{'process': 'app', 'timestamp': %d, 'simplePolicies': [%s, %s]}"
                            .formatted(
                                    T0,
                                    policy(random),
                                    policy(random)
                                            .replaceFirst(
                                                    "\\{", round % 4 == 0 ? "{'legalBasis': 'contract', " : "{"))),
                    Arrival.of(T0, "test"),
                    warning -> {});
            CompiledTimeline application = JUDGE.compile(Timeline.of(List.of(registered)));
            Terms use = round % 2 == 0 ? Terms.NONE : PolicyJson.readUse(json(policy(random)));

            Map<String, Boolean> answers = ask(use, application, LATER);

            assertThat(answers).containsOnlyKeys(versions.keySet());
            answers.forEach((subject, answer) -> assertThat(answer)
                    .as("%s in round %s", subject, use)
                    .isEqualTo(compliant(use, history(subject), application, LATER)));
            seen.addAll(answers.values());
        }
        assertThat(seen).containsExactlyInAnyOrder(true, false);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void survey_amidRandomLinksAndErasures_answersAsEachHistoryDoes(int seed) {
        Random random = new Random(seed);
        List<String> ids = IntStream.range(0, 50)
                .boxed()
                .flatMap(i -> Stream.of("s" + i, "p" + i + "@example.org", "P" + i + "@example.org"))
                .toList();
        Terms use = PolicyJson.readUse(json("{'purpose': 'marketing'}"));
        CompiledTimeline none = JUDGE.compile(Timeline.EMPTY);
        Persons persons = log.store().persons();
        int shared = 0;
        for (int step = 0; step < 200; step++) {
            log.now += 10;
            String id = any(ids, random);
            String other = any(ids, random);
            int kind = random.nextInt(20);
            if (kind == 0) {
                log.erase(id);
            } else if (kind < 8 && !other.equalsIgnoreCase(id)) {
                String link = kind == 1 ? "'shared': true, 'links'" : kind == 2 ? "'unlinks'" : "'links'";
                List<String> near = persons.person(id).neighbours(id);
                log.write("{'userID': '%s', %s: ['%s']}"
                        .formatted(id, link, kind == 2 && !near.isEmpty() ? near.get(0) : other));
            } else {
                log.write("{'userID': '%s', %s}"
                        .formatted(
                                id,
                                any(
                                        List.of(
                                                "'simplePolicies': [<marketing>]",
                                                "'consentID': 'c', 'simplePolicies': [<marketing>]",
                                                "'simplePolicies': [<health>]",
                                                "'simplePolicies': []",
                                                "'consentID': 'o', 'objections': [{'purpose': 'marketing'}]"),
                                        random)));
            }
            if (step % 8 != 0 && kind > 2) {
                continue;
            }
            Map<String, Boolean> expected = new HashMap<>();
            Map<String, Boolean> standing = new HashMap<>();
            for (String one : ids) {
                expected.put(
                        one, compliant(use, JUDGE.compile(persons.person(one).timeline()), none, LATER));
                if (persons.has(one)
                        && persons.standingFor(one, persons.judgedAlike(one)).equals(one)) {
                    standing.put(String.join(" ", persons.judgedAlike(one)), expected.get(one));
                }
                shared += persons.sharedRow(log.secret.pseudonym(one)) == null ? 0 : 1;
            }
            assertThat(ask(use, none, LATER, survey -> survey.run(ids, () -> LATER)))
                    .as("step %d", step)
                    .isEqualTo(expected);
            assertThat(ask(use, none, LATER)).as("step %d", step).isEqualTo(standing);
        }
        assertThat(shared).isGreaterThan(200);
    }

    @Test
    void survey_whenAMarkComesAheadOfTheLog_seesAWithdrawalBeforeIt() throws IOException {
        for (String subject : List.of("ana", "bo", "cy")) {
            write(subject, grant("marketing", ""));
        }
        write("ana", "'links': ['cookie']");
        log.erasures.add(new Change.Erasure(log.secret.pseudonym("cookie"), T0 + 500));
        write("ana", "'simplePolicies': []");

        assertThat(marketing(LATER)).isEqualTo(Map.of("ana", false, "bo", true, "cy", true));
    }

    @Test
    void survey_ofLinkedPeople_readsOneHistoryForEachPolicy() throws IOException {
        for (int i = 0; i < 10; i++) {
            write("ana" + i, grant("marketing", ""));
            write("ana" + i, "'links': ['cookie" + i + "']");
        }

        assertThat(marketing(LATER)).hasSize(10).containsEntry("ana3 cookie3", true);
        assertThat(loaded).hasSize(1);
    }

    @Test
    void survey_ofPlainConsents_readsOneHistoryForEachPolicy() throws IOException {
        for (int i = 0; i < 10; i++) {
            write("ana" + i, grant("marketing", ""));
            write("bo" + i, grant("health", ""));
        }
        assertThat(marketing(LATER))
                .hasSize(20)
                .allSatisfy((subject, answer) -> assertThat(answer).isEqualTo(subject.startsWith("ana")));
        assertThat(loaded).hasSize(2);
    }

    @Test
    void survey_ofPoliciesThatAllDiffer_readsOneHistoryForEachValueAtMost() throws IOException {
        for (String data : DATA) {
            for (String purpose : PURPOSES) {
                for (String storage : List.of("'anylocation'", "'eu'")) {
                    write(
                            "s" + versions.size(),
                            ("'simplePolicies': [{'data': %s, 'processing': 'anyprocessing', 'purpose': %s,"
                                            + " 'recipient': 'anyrecipient', 'storage': %s}]")
                                    .formatted(data, purpose, storage));
                }
            }
        }
        Terms use = PolicyJson.readUse(json("{'data': 'location', 'processing': 'analyse', 'purpose': 'telemarketing',"
                + " 'recipient': 'ours', 'storage': 'eu'}"));

        Map<String, Boolean> answers = ask(use, JUDGE.compile(Timeline.EMPTY), LATER);

        assertThat(answers).hasSize(40);
        assertThat(answers.values()).filteredOn(permitted -> permitted).hasSize(3 * 2 * 2);
        assertThat(loaded).hasSizeLessThanOrEqualTo(DATA.size() + PURPOSES.size() + 2);
    }

    @Test
    void survey_afterAnExpiry_permitsNothing() throws IOException {
        long expiry = LATER + Duration.ofDays(1).toMillis();
        write("ana", grant("marketing", "'expires': " + expiry + ","));

        write("bo", grant("marketing", "'expires': " + expiry + ","));
        assertThat(marketing(expiry - 1)).isEqualTo(Map.of("ana", true, "bo", true));
        assertThat(marketing(expiry)).isEqualTo(Map.of("ana", false, "bo", false));
    }

    @Test
    void survey_afterAnErasure_hasNoRowOfTheSubject() throws IOException {
        write("ana", grant("marketing", ""));
        write("bo", grant("marketing", ""));
        assertThat(marketing(LATER)).containsOnlyKeys("ana", "bo");

        write("cy", grant("marketing", ""));
        for (String subject : List.of("ana", "cy")) {
            log.erase(subject);
        }

        assertThat(marketing(LATER)).containsOnlyKeys("bo");
    }

    private Map<String, Boolean> marketing(long now) throws IOException {
        return ask(PolicyJson.readUse(json("{'purpose': 'marketing'}")), JUDGE.compile(Timeline.EMPTY), now);
    }

    private Map<String, Boolean> ask(Terms use, CompiledTimeline application, long now) {
        return ask(use, application, now, survey -> survey.run(() -> now));
    }

    /** By each person's IDs, with spaces between them. */
    private Map<String, Boolean> ask(Terms use, CompiledTimeline application, long now, Consumer<Survey<Boolean>> run) {
        Map<String, Boolean> answers = new HashMap<>();
        run.accept(new Survey<>(
                log.store(),
                JUDGE,
                new Survey.Question<Boolean>() {
                    @Override
                    public Boolean askStandIn(CompiledTimeline standIn) {
                        return compliant(use, standIn, application, now);
                    }

                    @Override
                    public boolean isRefusal(Boolean answer) {
                        return !answer;
                    }

                    @Override
                    public void answered(List<String> ids, Boolean answer) {
                        assertThat(answers.put(String.join(" ", ids), answer)).isNull();
                    }

                    @Override
                    public void ask(List<String> ids, CompiledTimeline consent) {
                        loaded.addAll(ids.subList(0, 1));
                        answered(ids, compliant(use, consent, application, now));
                    }
                },
                JUDGE.sieve(use, List.of(application), now)));
        return answers;
    }

    private static boolean compliant(Terms use, CompiledTimeline consent, CompiledTimeline application, long now) {
        return JUDGE.judge(new Event(now, null, "", "app", null, use), consent, application, now)
                .reason()
                .compliant();
    }

    private CompiledTimeline history(String subject) {
        return JUDGE.compile(Timeline.of(versions.get(subject)));
    }

    /** Null stands for a restriction. */
    private void write(String subject, String members) {
        Version version = members == null
                ? Version.measure(subject, new Measure(Measure.Type.RESTRICTION, true, null), T0, "test")
                : ENGINE.version(
                        Version.Kind.CONSENT,
                        json("{'userID': '" + subject + "', " + members + "}"),
                        Arrival.of(T0 + 100, "test"),
                        warning -> {});
        versions.computeIfAbsent(subject, first -> new ArrayList<>()).add(version);
        log.write(version);
    }

    private static String grant(String purpose, String more) {
        return ("'timestamp': %d, %s 'simplePolicies': [{'data': 'anydata', 'processing': 'anyprocessing', 'purpose': '%s',"
                        + " 'recipient': 'anyrecipient', 'storage': 'anylocation'}]")
                .formatted(T0, more, purpose);
    }

    private static String randomVersion(Random random, long time) {
        String head = "'timestamp': " + time + ", ";
        String id = "'consentID': 'c" + random.nextInt(3) + "', ";
        String scope = "[{'purpose': " + any(PURPOSES, random) + "}]";
        return switch (random.nextInt(24)) {
            case 0 -> null;
            case 1 -> head + "'withdraws': " + scope;
            case 2 -> head + id + "'objections': " + scope;
            case 3 -> head + id + "'simplePolicies': []";
            case 4 -> head + id + "'expires': " + (time + 5) + ", 'simplePolicies': [" + policy(random) + "]";
            case 5, 6, 7 -> id + "'origin': {'ageUnknown': true}, 'simplePolicies': [" + policy(random) + "]";
            default -> head + id + "'simplePolicies': [" + policy(random) + ", " + policy(random) + "]";
        };
    }

    private static String policy(Random random) {
        return "{'data': %s, 'processing': 'anyprocessing', 'purpose': %s, 'recipient': 'anyrecipient', 'storage': %s}"
                .formatted(any(DATA, random), any(PURPOSES, random), any(STORAGES, random));
    }

    private static String any(List<String> values, Random random) {
        return values.get(random.nextInt(values.size()));
    }

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }
}
