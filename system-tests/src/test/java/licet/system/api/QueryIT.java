package licet.system.api;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import licet.system.harness.LiveStream;
import licet.system.harness.Records;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Lists, statistics and the live stream. The tests that add events run last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
public class QueryIT {
    private static final long HOUR = 3_600_000;
    private static final long DAY = 24 * HOUR;
    private static final int LAST = Integer.MAX_VALUE;

    /** Each filter, with the events that it selects, newest first. */
    private static final String FILTERS = """
            subject=ana                                   | a3 a2 a1
            subject=ana&subject=cy                        | c1 a3 a2 a1
            subject=Ana                                   |
            process=ads                                   | b2 b1
            compliant=false                               | c1 b2 a2
            hasConsent=true                               | d1 b1 a1
            reason=withdrawn,other-basis                  | b2 a3
            revised=true                                  | d1
            firstReason=no-consent                        | d1
            type=sharing                                  | a2
            from=2024-03-01T02:00:00Z&to=2024-03-04T00:00:00Z | a2 b1
            from=2024-03-02&to=2024-03-03&timeZone=Europe/Brussels | a2
            data=svd:Activity                             | b1
            processing=svpr:Derive                        | b1
            purpose=svpu:Current                          | d1 c1 a1
            purpose=health&purpose=svpu:News              | d1 c1 a1
            purpose=spl:AnyPurpose                        | d1 c1 b2 a3 a2 b1 a1
            purpose=svpu:Payment                          | a3
            recipient=svr:Unrelated                       | a2
            storage=svl:OurServers                        | a2
            purpose=svpu:AuxPurpose&compliant=true        | a3 b1
            """;

    private static final Map<String, LiveStream> STREAMS = new HashMap<>();
    private static Installation licet;
    private static Api api;
    private static Api ana;
    private static LiveStream anasStream;
    private static JsonNode statisticsOfNothing;
    private static Api.Reply exportOfNothing;

    @BeforeAll
    static void load() throws Exception {
        licet = new Installation();
        api = licet.start("all", "--partitions", 3, "--shards", 2);
        ana = api.as(Role.SUBJECT, "ana");
        statisticsOfNothing = api.get("/v1/stats?interval=day&by=purpose").ok();
        exportOfNothing = api.get("/v1/export");
        // This instance shares the indexer's partitions with the first, and must stream all of them anyway.
        Api second = licet.start("second", "--services", "transparency-api");
        for (Arguments row : filters().toList()) {
            STREAMS.put((String) row.get()[0], new LiveStream(second, (String) row.get()[0]).reading());
        }
        anasStream = new LiveStream(ana, "").reading();

        ObjectNode billing = Json.object().put("timestamp", T0);
        billing.putArray("simplePolicies")
                .add(Records.policy("svpu:Payment").put("recipient", "svr:Ours").put("legalBasis", "contract"));
        api.put("/v1/applications/billing/policy", billing.toString()).ok();
        post(
                "/v1/consents",
                consent("ana", T0, "svpu:Health"),
                consent("bob", T0, "svpu:Marketing"),
                consent("bob", T0 + 2 * DAY));
        ObjectNode analysis = event("b1", "bob", T0 + 2 * HOUR, "svpu:Marketing")
                .put("process", "ads")
                .put("processing", "svpr:Analyse");
        analysis.putArray("data").add("svd:PhysicalActivity").add("svd:Location");
        post(
                "/v1/events",
                event("a1", "ana", T0 + HOUR, "svpu:Health"),
                analysis,
                event("a2", "ana", T0 + DAY - HOUR / 2, "svpu:Marketing")
                        .put("recipient", "svr:Unrelated")
                        .put("storage", "svl:ControllerServers"),
                event("a3", "ana", T0 + 3 * DAY, "")
                        .retain("eventID", "userID", "timestamp")
                        .put("process", "billing"),
                event("b2", "bob", T0 + 3 * DAY + HOUR, "svpu:Marketing").put("process", "ads"),
                event("c1", "cy", T0 + 3 * DAY + 2 * HOUR, "svpu:News").without("process"),
                event("d1", "dee", T0 + 3 * DAY + 3 * HOUR, "svpu:Health"));
        api.awaitSettled(7);
        post("/v1/consents", consent("dee", T0, "svpu:Health"));
        api.awaitSettled(7);
        assertThat(ids(api.get("/v1/events?revised=true")))
                .as("no recheck is pending, so it is done")
                .isEqualTo("d1");
        Api.eventually(() ->
                assertThat(api.get("/v1/stats").ok().get("consents").asInt()).isEqualTo(3));
    }

    @AfterAll
    static void stop() {
        licet.close();
    }

    static Stream<Arguments> filters() {
        return FILTERS.lines()
                .map(line -> line.split("\\|", -1))
                .map(row -> Arguments.of(row[0].strip(), row[1].strip()));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            Q1  | /v1/subjects/ana/events                 | 3 | a3 a2 a1
            Q4  | /v1/subjects/ana/events?compliant=true  | 2 | a3 a1
            Q5  | /v1/subjects/ana/events?compliant=false | 1 | a2
            Q6  | /v1/subjects/ana/events?limit=2         | 3 | a3 a2
            Q7  | /v1/subjects/ana/events?process=coach   | 2 | a2 a1
            Q8  | /v1/events                              | 7 | d1 c1 b2 a3 a2 b1 a1
            Q11 | /v1/events?compliant=true               | 4 | d1 a3 b1 a1
            Q12 | /v1/events?compliant=false              | 3 | c1 b2 a2
            Q13 | /v1/events?limit=2                      | 7 | d1 c1
            Q14 | /v1/events?process=coach                | 3 | d1 a2 a1
            """)
    void events_answerTheBenchmarksQueries(String name, String path, int total, String expected) {
        Api.Reply page = (path.contains("ana") ? ana : api.as(Role.CONTROLLER, "dpo")).get(path);
        assertThat(ids(page)).as(name).isEqualTo(expected);
        assertThat(page.json().get("total").asInt()).isEqualTo(total);
    }

    @Test
    void stats_answerQ2Q3Q9AndQ10() {
        JsonNode own = ana.get("/v1/subjects/ana/stats").ok();
        assertThat(own.get("passedPercent").asDouble()).isEqualTo(200.0 / 3);
        assertThat(own.get("failedPercent").asDouble()).isEqualTo(100.0 / 3);
        assertThat(ana.get("/v1/stats").ok()).isEqualTo(own);

        JsonNode all = api.get("/v1/stats").ok();
        assertThat(all.get("passedPercent").asDouble()).isEqualTo(400.0 / 7);
        assertThat(all.get("failedPercent").asDouble()).isEqualTo(300.0 / 7);
        assertThat(row(
                        all,
                        "events",
                        "passed",
                        "failed",
                        "otherBasisEvents",
                        "consents",
                        "revocations",
                        "sharingEvents",
                        "processingEvents"))
                .isEqualTo("7 4 3 1 3 1 1 6");
    }

    @Test
    void stats_ofNothing_haveNoPercentages() {
        for (JsonNode stats : List.of(
                statisticsOfNothing,
                api.get("/v1/stats?subject=nobody&interval=day&by=purpose").ok())) {
            assertThat(row(stats, "events", "passedPercent", "failedPercent")).isEqualTo("0 null null");
            assertThat(stats.get("series")).isEmpty();
            assertThat(stats.get("breakdowns").get("purpose")).isEmpty();
        }
        assertThat(exportOfNothing.text()).isEmpty();
        assertThat(exportOfNothing.status()).isEqualTo(200);
    }

    @ParameterizedTest
    @MethodSource("filters")
    void filter_selectsTheSameInListsCountsExportsAndStreams(String filter, String expected) {
        JsonNode items = api.get("/v1/events?" + filter).ok().get("items");
        assertThat(ids(items.valueStream())).isEqualTo(expected);
        assertThat(api.get("/v1/stats?" + filter).ok().get("events").asInt()).isEqualTo(items.size());
        assertThat(api.get("/v1/export?" + filter).text().lines().map(Json::parse))
                .containsExactlyInAnyOrderElementsOf(items);

        // The stream also carried the verdicts that were revised since.
        List<JsonNode> current = api.events("");
        Api.eventually(() -> assertThat(STREAMS.get(filter).results.stream()
                        .filter(current::contains)
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(items));
    }

    @Test
    void filter_byConsent_selectsWhatThatVersionGoverned() {
        String version = api.get("/v1/subjects/ana/consent")
                .ok()
                .at("/versions/0/version")
                .asText();
        assertThat(ids(api.get("/v1/events?consent=" + version))).isEqualTo("a3 a2 a1");
    }

    @Test
    void stream_ofASubject_hasOnlyTheirOwn() {
        Api.eventually(() -> assertThat(anasStream.results.stream()
                        .map(result -> result.get("eventID").asText()))
                .containsOnly("a1", "a2", "a3"));
        assertThat(ana.get("/v1/events/stream?subject=bob").problem(403)).contains("own data");
    }

    @Test
    void series_followsTheZonesCalendar_withEmptyBuckets() {
        assertThat(series("interval=day"))
                .containsExactly(
                        "2024-03-01T00:00:00Z 3 2 1",
                        "2024-03-02T00:00:00Z 0 0 0",
                        "2024-03-03T00:00:00Z 0 0 0",
                        "2024-03-04T00:00:00Z 4 2 2");
        assertThat(series("interval=day&timeZone=Europe/Brussels&from=2024-02-29&to=2024-03-04"))
                .containsExactly(
                        "2024-02-28T23:00:00Z 0 0 0",
                        "2024-02-29T23:00:00Z 2 2 0",
                        "2024-03-01T23:00:00Z 1 0 1",
                        "2024-03-02T23:00:00Z 0 0 0");
        assertThat(series("interval=month&timeZone=Europe/Brussels&to=2024-05-01"))
                .as("summer time starts in between")
                .containsExactly("2024-02-29T23:00:00Z 7 4 3", "2024-03-31T22:00:00Z 0 0 0");
        assertThat(series("interval=week")).containsExactly("2024-02-26T00:00:00Z 3 2 1", "2024-03-04T00:00:00Z 4 2 2");
        assertThat(series("interval=year&timeZone=Asia/Kolkata")).containsExactly("2023-12-31T18:30:00Z 7 4 3");
        assertThat(series("interval=hour&subject=bob")).hasSize(72);
        assertThat(series("interval=minute&subject=dee")).containsExactly("2024-03-04T03:00:00Z 1 1 0");
    }

    @Test
    void breakdowns_countMostEventsFirst() {
        JsonNode stats =
                api.get("/v1/stats?by=purpose&by=process,data&by=reason").ok();
        assertThat(breakdown(stats, "purpose"))
                .containsExactly(
                        "svpu:Marketing Marketing 3 1 2",
                        "svpu:Health Health 2 2 0",
                        "svpu:News News 1 0 1",
                        "svpu:Payment Payment 1 1 0");
        assertThat(breakdown(stats, "process"))
                .containsExactly("coach coach 3 2 1", "ads ads 2 1 1", "billing billing 1 1 0");
        assertThat(breakdown(stats, "data"))
                .containsExactly(
                        "svd:Location Location data 6 3 3",
                        "spl:AnyData Any data 1 1 0",
                        "svd:PhysicalActivity Physical activity 1 1 0");
        assertThat(breakdown(stats, "reason"))
                .hasSize(5)
                .startsWith("permitted Permitted 3 3 0", "no-consent No consent 1 0 1");
        assertThat(row(stats.at("/remainders/purpose"), "other", "unstated")).isEqualTo("0 0");
        assertThat(row(stats.at("/remainders/process"), "other", "unstated")).isEqualTo("0 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v1/stats?interval=minute&from=2020-01-01T00:00:00Z | is more than 5000 minutes; choose a longer interval
            /v1/stats?interval=fortnight               | interval: "fortnight" is not one of [minute,
            /v1/stats?interval=day&timeZone=Mars       | timeZone: "Mars" is not a time zone
            /v1/stats?by=colour                        | by: "colour" is not one of [process,
            /v1/events?compliant=yes                   | compliant: "yes" is not one of [true, false]
            /v1/events?limit=1001                      | limit: "1001" is not a number from 1 to 1000
            /v1/events?cursor=x                        | cursor: "x" is not the
            /v1/export?format=xlsx                     | format: "xlsx" is not one of [jsonl,
            /v1/events/stream?subjcet=ana              | unknown parameter "subjcet"
            """)
    void badParameter_isNamed(String path, String message) {
        assertThat(api.get(path).problem(400)).contains(message);
    }

    @Test
    @Order(LAST - 2)
    void stream_endsWithItsToken_andLeavesNothingRunning() throws Exception {
        anasStream.close();
        for (LiveStream stream : STREAMS.values()) {
            stream.close();
        }
        String brief = licet.tokens.issue(new Caller(Role.CONTROLLER, "dpo"), Duration.ofSeconds(5));
        try (LiveStream stream = new LiveStream(new Api(api.url(), licet.tokens, brief), "").reading()) {
            Api.eventually(() -> assertThat(stream.hasEnded()).isTrue());
        }
        Api.eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .doesNotContain("licet-live"));
    }

    @Test
    @Order(LAST - 1)
    void stream_withAClientThatDoesNotRead_stallsNobody() throws Exception {
        post("/v1/consents", consent("many", T0, "svpu:Health"));
        try (LiveStream stalled = new LiveStream(api, "subject=many");
                LiveStream attentive = new LiveStream(api, "subject=many").reading()) {
            api.post("/v1/events", many(0, 10_500)).ok();
            Api.eventually(() -> assertThat(attentive.accounted()).isGreaterThanOrEqualTo(10_500));

            stalled.reading();
            Api.eventually(() -> assertThat(stalled.hasEnded() || stalled.accounted() >= 10_500)
                    .as("dropped, or told what it missed")
                    .isTrue());
            assertThat(stalled.results).hasSizeLessThan(10_500);
        }
    }

    @Test
    @Order(LAST)
    void cursor_pastTenThousandEqualTimestampsDuringIngestion_neitherSkipsNorRepeats() {
        api.post("/v1/events", many(0, 10_500)).ok();
        api.awaitSettled(10_507);
        assertThat(api.get("/v1/events?subject=many").ok().get("items")).hasSize(100);
        JsonNode stats = api.get("/v1/stats?subject=many&by=process").ok();
        assertThat(breakdown(stats, "process")).hasSize(100).allMatch(row -> row.endsWith(" 70 70 0"));
        assertThat(stats.at("/remainders/process/other").asInt()).isEqualTo(3_500);
        assertThat(api.get("/v1/export?subject=many&format=csv")
                        .text()
                        .lines()
                        .distinct()
                        .count())
                .isEqualTo(10_501);

        List<String> seen = new ArrayList<>();
        int sent = 10_500;
        for (String cursor = ""; cursor != null; ) {
            JsonNode page =
                    api.get("/v1/events?subject=many&limit=1000" + cursor).ok();
            assertThat(page.get("total").asInt()).isBetween(10_500, sent);
            page.get("items").forEach(item -> seen.add(item.get("eventID").asText()));
            cursor = page.get("next").isNull()
                    ? null
                    : "&cursor=" + page.get("next").asText();
            api.post("/v1/events", many(sent, sent + 50)).ok();
            sent += 50;
            if (seen.size() == 5_000) {
                api.awaitSettled(7 + sent);
            }
        }
        assertThat(seen).doesNotHaveDuplicates().hasSizeGreaterThan(10_500);
        assertThat(seen.stream().filter(id -> Integer.parseInt(id) < 10_500).count())
                .isEqualTo(10_500);
    }

    private static List<String> many(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> event(Integer.toString(i), "many", T0 + 40 * DAY, "svpu:Health")
                        .put("process", "app" + i % 150)
                        .toString())
                .toList();
    }

    private static void post(String path, JsonNode... records) {
        assertThat(api.post(path, Stream.of(records).map(JsonNode::toString).toList())
                        .ok()
                        .get("rejected"))
                .isEmpty();
    }

    private static List<String> series(String query) {
        return api.get("/v1/stats?" + query)
                .ok()
                .get("series")
                .valueStream()
                .map(bucket -> Instant.ofEpochMilli(bucket.get("start").asLong()) + " "
                        + row(bucket, "events", "passed", "failed"))
                .toList();
    }

    private static List<String> breakdown(JsonNode stats, String by) {
        return stats.get("breakdowns")
                .get(by)
                .valueStream()
                .map(row -> row(row, "key", "label", "events", "passed", "failed"))
                .toList();
    }

    private static String row(JsonNode object, String... fields) {
        return Stream.of(fields).map(field -> object.get(field).asText()).collect(Collectors.joining(" "));
    }

    private static String ids(Api.Reply page) {
        return ids(page.ok().get("items").valueStream());
    }

    private static String ids(Stream<JsonNode> results) {
        return results.map(result -> result.get("eventID").asText()).collect(Collectors.joining(" "));
    }
}
