package licet.system.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every figure against a plain count of generated events, and the documents that a controller hands out. */
class FiguresIT {
    private static final long DAY = 86_400_000;
    private static final String PERIOD = "from=" + (T0 + DAY) + "&to=" + (T0 + 6 * DAY);
    private static final List<String> PURPOSES = List.of("svpu:Arts", "svpu:News", "svpu:Marketing", "svpu:Payment");

    private static Installation licet;
    private static Api api;

    /** The results within the period. */
    private static List<JsonNode> all;

    @BeforeAll
    static void generate() throws IOException {
        licet = new Installation();
        api = licet.start("all", "--partitions", 2);
        Random random = new Random(26);
        Function<List<String>, String> pick = choices -> choices.get(random.nextInt(choices.size()));
        api.post(
                        "/v1/applications",
                        policy("coach", T0, "svpu:Payment", "contract").toString())
                .ok();
        api.post(
                        "/v1/events",
                        IntStream.range(0, 900)
                                .mapToObj(i -> event(
                                                "e" + i,
                                                "p" + random.nextInt(40),
                                                T0 + random.nextLong(7 * DAY),
                                                pick.apply(PURPOSES))
                                        .put(
                                                "process",
                                                random.nextInt(6) == 0 ? null : pick.apply(List.of("coach", "mailer")))
                                        .put("recipient", pick.apply(List.of("svr:Ours", "svr:Same")))
                                        .put(
                                                "storage",
                                                pick.apply(List.of("svl:EU", "svl:EULike", "svl:OtherCountries")))
                                        .toString())
                                .toList())
                .ok();
        api.awaitSettled(900);
        api.post(
                        "/v1/consents",
                        IntStream.range(0, 150)
                                .mapToObj(i -> {
                                    long time = T0 + random.nextLong(5 * DAY);
                                    ObjectNode version = consent(
                                                    "p" + random.nextInt(36),
                                                    time,
                                                    PURPOSES.stream()
                                                            .filter(any -> random.nextInt(3) == 0)
                                                            .toArray(String[]::new))
                                            .put("consentID", "c" + random.nextInt(2));
                                    return (random.nextInt(4) == 0 ? version.put("expires", time + DAY) : version)
                                            .toString();
                                })
                                .toList())
                .ok();
        api.awaitSettled(900);
        all = api.events("").stream()
                .filter(result -> result.path("timestamp").asLong() >= T0 + DAY
                        && result.path("timestamp").asLong() < T0 + 6 * DAY)
                .toList();
    }

    @AfterAll
    static void stop() {
        licet.close();
    }

    @Test
    void overview_countsWhatItsFiltersList() {
        JsonNode stats = api.get("/v1/stats?people=true&interval=day&by=process&by=purpose&" + PERIOD)
                .ok();

        assertFigure(stats.get("events"), "", result -> true);
        assertFigure(stats.get("failed"), "compliant=false", FiguresIT::isViolation);
        assertFigure(stats.get("sharingEvents"), "type=sharing", result -> has(result, "recipient", "Same"));
        assertFigure(
                stats.get("otherBasisEvents"), "reason=other-basis", result -> has(result, "reason", "other-basis"));
        assertFigure(
                stats.get("turnedCompliant"),
                "revised=true&compliant=true&firstReason=no-consent",
                result -> !isViolation(result)
                        && !result.at("/firstVerdict/compliant").asBoolean(true));
        assertThat(stats.get("subjectsAffected").asLong()).isEqualTo(people(FiguresIT::isViolation));
        stats.get("causes")
                .forEachEntry((cause, count) -> assertFigure(
                        count,
                        "cause=" + cause,
                        result -> cause.equals(
                                result.at("/explanation/neverGranted").asBoolean()
                                        ? "no-consent"
                                        : result.at("/explanation/ended/cause")
                                                .asText(result.path("reason").asText()))));
        for (String cause : List.of("withdrawn", "expired")) {
            assertFigure(
                    stats.at("/causes/" + cause),
                    "ended=" + cause,
                    result -> result.at("/explanation/ended/cause").asText().equals(cause));
            assertThat(stats.at("/causes/" + cause)).isNotEqualTo(stats.at("/reasons/" + cause));
        }
        stats.get("breakdowns")
                .forEachEntry((by, rows) -> rows.forEach(row -> assertFigure(
                        row.get("failed"),
                        "compliant=false&exact=true&" + by + "="
                                + row.get("key").asText(),
                        result -> isViolation(result)
                                && has(result, by, row.get("key").asText().replace("svpu:", "")))));
        assertThat(stats.get("series"))
                .hasSize(5)
                .allSatisfy(day -> assertThat(day.get("failed").asLong())
                        .isEqualTo(count(onDay(day).and(FiguresIT::isViolation))));
        assertThat(api.get("/v1/cases?limit=100").ok().get("items"))
                .isNotEmpty()
                .allSatisfy(
                        found -> assertThat(api.events("case=" + found.get("id").asText() + "&cause="
                                        + found.get("reason").asText()))
                                .hasSize(found.get("events").asInt()));
    }

    @Test
    void report_isAPlainCount() {
        JsonNode report = api.get("/v1/report?" + PERIOD).ok();

        assertThat(Stream.of(
                                "/events",
                                "/violations",
                                "/subjectsAffected",
                                "/transfers/events",
                                "/transfers/thirdCountries/events")
                        .map(figure -> report.at(figure).asLong()))
                .containsExactly(
                        count(result -> true),
                        count(FiguresIT::isViolation),
                        people(FiguresIT::isViolation),
                        count(result -> has(result, "recipient", "Same")),
                        count(result -> !has(result, "storage", "#EU")));
        assertThat(report.get("trend"))
                .hasSize(5)
                .allSatisfy(day -> assertThat(List.of(
                                day.get("events").asLong(),
                                day.get("violations").asLong()))
                        .containsExactly(count(onDay(day)), count(onDay(day).and(FiguresIT::isViolation))));
    }

    @Test
    void recordAndSummary_haveARowForEachUse_withItsCount() {
        JsonNode record = api.get("/v1/records-of-processing?" + PERIOD).ok();

        for (JsonNode application : List.of(record.at("/applications/0"), record.get("withoutApplication"))) {
            Predicate<JsonNode> own = result -> result.path("process")
                    .asText()
                    .equals(application.path("process").asText(""));
            assertThat(application.get("events").asLong())
                    .isEqualTo(count(own))
                    .isEqualTo(application
                            .get("uses")
                            .valueStream()
                            .mapToLong(use -> use.get("events").asLong())
                            .sum());
            assertThat(application.get("undeclared"))
                    .isNotEmpty()
                    .allSatisfy(use -> assertThat(api.events(PERIOD + "&compliant=false&use="
                                    + use.get("id").asText()))
                            .hasSize(use.get("violations").asInt()));
        }
        assertThat(record.at("/applications/0/uses/0/events").asLong())
                .isEqualTo(count(result -> has(result, "process", "coach") && has(result, "purpose", "Payment")));
        assertThat(api.get("/v1/records-of-processing?format=csv&" + PERIOD).text())
                .contains("\ncoach,Yes,Payment,Contract,", "\nUses that name no application,No,");
        assertThat(api.get("/v1/subjects/p1/summary?" + PERIOD).ok().get("uses"))
                .isNotEmpty()
                .allSatisfy(use -> assertFigure(
                        use.get("events"),
                        "subject=p1&use=" + use.get("id").asText(),
                        result -> result.path("userID").asText().equals("p1")
                                && result.path("process")
                                        .asText()
                                        .equals(use.path("process").asText(""))
                                && Stream.of("purpose", "recipient", "storage")
                                        .allMatch(key -> result.get(key)
                                                .equals(use.get("use").get(key)))));
    }

    @Test
    void withheldFigure_looksWithheld_andCannotBeWorkedOut() {
        long day = T0 + 100 * DAY;
        api.post(
                        "/v1/consents",
                        IntStream.range(0, 8)
                                .mapToObj(i -> consent("good" + i, T0, "arts").toString())
                                .toList())
                .ok();
        api.post(
                        "/v1/events",
                        IntStream.range(0, 280)
                                .mapToObj(i -> event(
                                                "w" + i,
                                                i < 200 ? "few" + i % 3 : i < 240 ? "good" + i % 8 : "many" + i,
                                                i < 240 ? day : day + DAY * (i < 250 ? 1 : 2),
                                                "arts")
                                        .put("process", "zoo")
                                        .toString())
                                .toList())
                .ok();
        Api.eventually(() -> assertThat(api.events("process=zoo")).hasSize(280));
        String report = "/v1/report?from=" + day + "&to=" + (day + 3 * DAY);

        assertThat(api.get(report).ok().findValues("violations"))
                .extracting(JsonNode::toString)
                .containsExactly("240", "null", "null", "30");
        assertThat(api.get(report + "&format=html").text())
                .containsPattern("<rect class=\"withheld\" x=\"1\"")
                .contains("Withheld");
    }

    /** With one event each, a scan finds a sample of every use. With many at one time, it is full before that. */
    @ParameterizedTest
    @ValueSource(ints = {1, 12})
    void record_ofVeryManyUses_countsEveryEvent(int each) {
        long time = System.currentTimeMillis() - DAY;
        String with = "many-" + each;
        String without = "bare-" + each;
        api.post("/v1/applications", policy(with, T0, "svpu:Arts", "contract").toString())
                .ok();
        api.post(
                        "/v1/events",
                        Stream.of(with, without)
                                .flatMap(process -> IntStream.range(0, 120 * each)
                                        .mapToObj(i -> event(
                                                        "m" + i, "many", time, i % 120 < 20 ? "svpu:Arts" : "svpu:News")
                                                .put("process", process)
                                                .set(
                                                        "storage",
                                                        Json.object()
                                                                .put("location", "svl:EU")
                                                                .put("days", 1 + i % 120))
                                                .toString()))
                                .toList())
                .ok();
        Api.eventually(() -> {
            JsonNode declaring =
                    api.get("/v1/records-of-processing/applications/" + with).ok();
            assertThat(declaring.at("/uses/0/events").asInt()).isEqualTo(20 * each);
            assertThat(declaring.get("undeclared"))
                    .hasSize(100)
                    .allMatch(use -> use.get("events").asInt() == each);
            assertThat(declaring.get("undeclaredEvents").asInt()).isEqualTo(100 * each);
            assertThat(api.get("/v1/records-of-processing/applications/" + without)
                            .ok()
                            .get("undeclaredEvents")
                            .asInt())
                    .isEqualTo(120 * each);
        });
    }

    @Test
    void policyThatChanged_leavesEarlierUsesUndeclared_andItsPreviewShowsNoChange() {
        long now = System.currentTimeMillis();
        api.post(
                        "/v1/applications",
                        policy("till", now - 3 * DAY, "svpu:Arts", "contract").toString())
                .ok();
        api.post(
                        "/v1/events",
                        Json.object()
                                .put("userID", "q")
                                .put("process", "till")
                                .put("timestamp", now - 2 * DAY)
                                .toString())
                .ok();
        ObjectNode later = policy("till", now - DAY, "svpu:News", null);
        assertThat(api.post("/v1/audience?process=till", "").problem(400)).contains("another legal basis", "POST /v1/");
        api.post("/v1/applications", later.toString()).ok();
        Api.eventually(() -> assertThat(api.events("process=till")).hasSize(1));

        assertThat(api.get("/v1/records-of-processing/applications/till")
                        .ok()
                        .at("/undeclared/0/purpose")
                        .asText())
                .startsWith("Arts");
        assertThat(api.post("/v1/applications/till/policy/preview", later.toString())
                        .ok()
                        .at("/events/changes"))
                .isEmpty();
        api.post("/v1/applications", later.toString()).ok();
        assertThat(api.post(
                                "/v1/applications",
                                policy("till", now - DAY, "svpu:Sales", null).toString())
                        .problem(400))
                .contains("timestamp", "another version");
    }

    @Test
    void fixedCase_thatRecurs_isNotClosed() {
        String report = "/v1/report?to=" + (System.currentTimeMillis() + DAY);
        api.post(
                        "/v1/events",
                        event("first", "r", null, "arts").put("process", "yoyo").toString())
                .ok();
        Api.eventually(() -> assertThat(api.events("process=yoyo")).hasSize(1));
        api.send(
                        "PATCH",
                        "/v1/cases/"
                                + api.get("/v1/cases?process=yoyo")
                                        .ok()
                                        .at("/items/0/id")
                                        .asText(),
                        "{\"state\": \"fixed\"}".getBytes(UTF_8))
                .ok();
        assertThat(api.get(report).ok().at("/cases/closed").asInt()).isOne();

        api.post(
                        "/v1/events",
                        event("again", "r", null, "arts").put("process", "yoyo").toString())
                .ok();

        Api.eventually(() ->
                assertThat(api.get(report).ok().at("/cases/closed").asInt()).isZero());
    }

    @Test
    void statistics_stayRightPastAThousandVersions_andACopyTellsAReceiptFromACopy() {
        api.post(
                        "/v1/consents",
                        IntStream.range(0, 1_100)
                                .mapToObj(i -> (i % 2 == 0
                                                ? consent("long", T0 - 9_999 + i, "arts", "news")
                                                : consent("long", T0 - 9_999 + i, "arts"))
                                        .toString())
                                .toList())
                .ok();

        Api.eventually(() -> assertThat(api.get("/v1/subjects/long/stats")
                        .ok()
                        .path("revocations")
                        .asInt())
                .isEqualTo(550));
        api.get("/v1/subjects/long/consent/receipt").ok();
        Api.eventually(
                () -> assertThat(api.get("/v1/subjects/long/export?format=html").text())
                        .contains("downloaded the receipt"));
    }

    private static ObjectNode policy(String application, long time, String purpose, String basis) {
        ObjectNode policy =
                consent("", time, purpose).put("process", application).without("userID");
        ((ObjectNode) policy.at("/simplePolicies/0")).put("legalBasis", basis);
        return policy;
    }

    private static void assertFigure(JsonNode figure, String filter, Predicate<JsonNode> meant) {
        assertThat(api.events(PERIOD + "&" + filter))
                .as(filter)
                .hasSize(figure.asInt())
                .containsExactlyInAnyOrderElementsOf(all.stream().filter(meant).toList());
    }

    private static boolean isViolation(JsonNode result) {
        return !result.path("compliant").asBoolean();
    }

    private static boolean has(JsonNode result, String field, String ending) {
        return result.path(field).asText().endsWith(ending);
    }

    private static Predicate<JsonNode> onDay(JsonNode day) {
        return result -> Math.floorDiv(result.path("timestamp").asLong(), DAY)
                == day.get("start").asLong() / DAY;
    }

    private static long count(Predicate<JsonNode> meant) {
        return all.stream().filter(meant).count();
    }

    private static long people(Predicate<JsonNode> meant) {
        return all.stream()
                .filter(meant)
                .map(result -> result.path("userID"))
                .distinct()
                .count();
    }
}
