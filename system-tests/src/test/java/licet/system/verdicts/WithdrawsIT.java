package licet.system.verdicts;

import static licet.system.harness.Api.eventually;
import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static licet.system.harness.Records.policy;
import static licet.system.harness.Records.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import licet.policy.json.Json;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Withdrawn purposes and filled-in attributes, in every place that shows versions or results. */
class WithdrawsIT {
    private static Installation licet;
    private static Api api;
    private static JsonNode reply;

    @BeforeAll
    static void start() throws IOException {
        licet = new Installation();
        api = licet.start("one");
        ObjectNode mailer = Json.object().put("timestamp", T0);
        mailer.putArray("simplePolicies").add(policy("news").put("recipient", "unrelated"));
        api.put("/v1/applications/mailer/policy", mailer.toString()).ok();
        api.post(
                        "/v1/consents",
                        List.of(
                                consent("ana", T0, "current")
                                        .put("consentID", "signup")
                                        .toString(),
                                consent("ana", T0, "news")
                                        .put("consentID", "list")
                                        .toString(),
                                consent("bo", T0, "news").toString()))
                .ok();
        api.post(
                        "/v1/events",
                        List.of(
                                event("news", "ana", T0 + 20, "news").toString(),
                                event("arts", "ana", T0 + 20, "arts").toString(),
                                "{\"eventID\": \"bare\", \"userID\": \"ana\", \"process\": \"mailer\", \"timestamp\": "
                                        + (T0 + 20) + "}"))
                .ok();
        api.awaitSettled(3);
        reply = api.put("/v1/subjects/ana/consent", withdraws("ana", "news")).ok();
        eventually(() -> assertThat(reasons(api.events("subject=ana")))
                .isEqualTo(Map.of("news", "withdrawn", "arts", "permitted", "bare", "withdrawn")));
    }

    @AfterAll
    static void stop() {
        licet.close();
    }

    @Test
    void reply_saysWhatEndedAndWhatNarrowed() {
        assertThat(reply.get("ended")
                        .valueStream()
                        .map(ended -> ended.get("consentID").asText() + " " + ended.has("inPart")))
                .containsExactly("list false", "signup true");
        assertThat(reply.get("warnings")).isEmpty();
    }

    @Test
    void batch_warnsOfEachKindThatEndsNothing() {
        JsonNode batch = api.post(
                        "/v1/consents",
                        List.of(
                                consent("cy", T0, "arts").toString(),
                                withdraws("cy", "arts"),
                                withdraws("nobody", "arts")))
                .ok();

        assertThat(batch.get("ended"))
                .singleElement()
                .satisfies(ended -> assertThat(ended.get("userID").asText()).isEqualTo("cy"));
        assertThat(batch.at("/warnings/0/line").asInt()).isEqualTo(3);
        assertThat(batch.at("/warnings/0/warning").asText()).contains("ended no policy");
        assertThat(api.delete("/v1/subjects/cy/consent?consentID=typo").ok().get("warnings"))
                .hasSize(1);
    }

    @Test
    void consentInForce_leavesOutWhatEndedAndNamesTheException() {
        JsonNode standing = api.get("/v1/subjects/ana/consent").ok();

        assertThat(standing.get("simplePolicies")).singleElement().asString().contains("#Current");
        assertThat(standing.at("/grants/0/except"))
                .isEqualTo(standing.get("withdraws"))
                .asString()
                .contains("#News");
        assertThat(api.get("/v1/subjects/ana/consent/history")
                        .ok()
                        .at("/items/2/withdraws/0/purpose")
                        .asText())
                .endsWith("#News");
    }

    @Test
    void audienceAndStatistics_followTheWithdrawal() {
        assertThat(api.post("/v1/audience", "{\"purpose\": \"news\"}").text()).isEqualTo("{\"userID\":\"bo\"}\n");
        eventually(() -> assertThat(api.get("/v1/subjects/ana/stats")
                        .ok()
                        .get("revocations")
                        .asInt())
                .isEqualTo(1));
    }

    @Test
    void filledIn_isFoundCountedAndCopied() {
        assertThat(reasons(api.events("recipient=unrelated"))).containsOnlyKeys("bare");
        JsonNode purposes = api.get("/v1/stats?by=purpose&process=mailer&compliant=false")
                .ok()
                .at("/breakdowns/purpose");
        assertThat(purposes.at("/0/key").asText()).isEqualTo("svpu:News");
        assertThat(api.get("/v1/subjects/ana/export?format=html").text())
                .contains("for news", "Seen by: unrelated third parties", "Withdrew consent to news");
    }

    @ParameterizedTest
    @CsvSource({"jsonl, application/x-ndjson", "csv, text/csv", "turtle, text/turtle", "jsonld, application/ld+json"})
    void exportWithFilledIn_showsItAndReadsBackToTheSameEvent(String format, String type) {
        String export = api.get("/v1/export?process=mailer&format=" + format).text();

        JsonNode checked = api.send("POST", "/v1/check", export.getBytes(StandardCharsets.UTF_8), "Content-Type", type)
                .ok();

        assertThat(export).contains("Unrelated");
        assertThat(checked.findValue("identity"))
                .isEqualTo(api.events("process=mailer").get(0).get("identity"));
    }

    private static String withdraws(String subject, String purpose) {
        ObjectNode record = Json.object().put("userID", subject).put("timestamp", T0 + 10);
        record.putArray("withdraws").addObject().put("purpose", purpose);
        return record.toString();
    }
}
