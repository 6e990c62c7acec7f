package licet.system.security;

import static licet.system.harness.Api.eventually;
import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import licet.policy.json.Arrival;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import licet.runtime.auth.Role;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.Issuer;
import licet.system.harness.Records;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each kind of caller may say, on the routes that admit it. {@link AccessIT} has which routes those are. */
class AuthorityIT {
    private static final long HOUR = 3_600_000;
    private static final AtomicInteger SUBJECTS = new AtomicInteger();

    private static Installation licet;
    private static Issuer issuer;
    private static Api admin;

    private final String subject = "person" + SUBJECTS.incrementAndGet();
    private final String path = "/v1/subjects/" + subject;

    @BeforeAll
    static void start() throws Exception {
        licet = new Installation();
        issuer = new Issuer();
        admin = licet.start("all", "--partitions=2", "--oidc-issuer=" + issuer.url(), "--oidc-audience=licet");
    }

    @AfterAll
    static void stop() {
        issuer.close();
        licet.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --name ads             | ads      | true
            --name ads             | checkout | false
            --name ads             |          | false
            --application ads,mail | mail     | true
            --application ads,mail | checkout | false
            --application *        | checkout | true
            --application *        |          | true
            issuer                 | ads      | true
            issuer                 | mail     | false
            issuer mail            | mail     | true
            issuer mail            | ads      | false
            """)
    void application_logsAndChecksForItsOwnOnly(String token, String process, boolean allowed) {
        Api api = new Api(admin.url(), licet.tokens, applicationToken(token));
        String use = event("e", subject, T0, "news").put("process", process).toString();

        for (String route : List.of("/v1/events", "/v1/check")) {
            Api.Reply reply = api.post(route, use);
            assertThat(allowed ? reply.ok().toString() : reply.problem(400))
                    .matches(said -> allowed != said.contains("line 1: process:"));
        }
    }

    /**
     * One write after, perhaps, an objection to news under the ID "c" beside a grant for arts. Then: the reply's status, the
     * verdict on news two days ago, and the verdicts on news and arts now.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                       | subject    | grant    | -72 | 200 | no-consent | permitted   | not-covered
                       | shop       | grant    | -23 | 200 | no-consent | permitted   | not-covered
                       | shop       | grant    | -72 | 400 | no-consent | no-consent  | no-consent
                       | controller | grant    | -72 | 200 | permitted  | permitted   | not-covered
                       | subject    | withdraw | -72 | 200 | no-consent | withdrawn   | withdrawn
                       | shop       | withdraw | -72 | 200 | withdrawn  | withdrawn   | withdrawn
                       | shop       | both     | -72 | 200 | objected   | objected    | no-consent
            subject    | shop       | grant    |     | 400 | no-consent | objected    | permitted
            subject    | shop       | withdraw |     | 200 | no-consent | objected    | withdrawn
            subject    | shop       | both     |     | 200 | no-consent | objected    | permitted
            subject    | shop       | object   |     | 200 | no-consent | objected    | withdrawn
            ads        | shop       | grant    |     | 400 | no-consent | objected    | permitted
            controller | shop       | grant    |     | 400 | no-consent | objected    | permitted
            shop       | shop       | grant    |     | 200 | no-consent | permitted   | not-covered
            shop       | shop       | withdraw |     | 200 | no-consent | withdrawn   | withdrawn
            shop       | subject    | withdraw |     | 200 | no-consent | withdrawn   | withdrawn
            subject    | controller | grant    |     | 200 | no-consent | permitted   | not-covered
            """)
    void write_hasTheEffectThatItsWriterMayHave(
            String objector,
            String writer,
            String kind,
            Long hours,
            int status,
            String then,
            String news,
            String arts) {
        long now = System.currentTimeMillis();
        if (objector != null) {
            as(objector).put(path + "/consent", version("both", null)).ok();
        }

        Api.Reply reply = as(writer).put(path + "/consent", version(kind, hours == null ? null : now + hours * HOUR));

        assertThat(reply.status()).as(reply.text()).isEqualTo(status);
        assertThat(List.of(check("news", now - 48 * HOUR), check("news", null), check("arts", null)))
                .containsExactly(then, news, arts);
    }

    @Test
    void application_cannotLiftAnothersObjection_evenAfterRepeatingIt() {
        ObjectNode objection = consent(subject, null).put("consentID", "c");
        objection.putArray("objections").addObject().put("purpose", "news");
        as("subject").put(path + "/consent", objection.toString()).ok();

        as("shop").put(path + "/consent", objection.toString()).ok();
        as("shop").delete(path + "/consent?consentID=c@shop").ok();

        assertThat(as("shop").delete(path + "/consent?consentID=c").problem(400))
                .contains("did not record");
        assertThat(check("news", null)).isEqualTo("objected");
    }

    @ParameterizedTest
    @CsvSource({"subject, 200", "application, 200", "controller, 401", "admin, 401"})
    void issuersRole_ofTheSameName_countsOnlyIfItIsANarrowOne(String role, int status) {
        String token = issuer.token(Map.of("aud", "licet", "sub", "x", "roles", role));

        assertThat(new Api(admin.url(), licet.tokens, token).get("/v1/me").status())
                .isEqualTo(status);
    }

    @Test
    void result_saysWhoSentItAndWhen_whateverTheEventClaims() {
        long before = System.currentTimeMillis();
        ObjectNode claim =
                event("http", subject, T0, "news").put("sender", "admin").put("receivedAt", T0);
        as("coach").post("/v1/events", claim.toString()).ok();
        licet.topics.send("application-logs", null, claim.put("eventID", "logs").toString());
        licet.topics.send(
                "policy-log", "elsewhere", claim.put("eventID", "direct").toString());
        eventually(() -> assertThat(admin.events("subject=" + subject)).hasSize(3));

        as("controller")
                .put(path + "/consent", consent(subject, T0, "news").toString())
                .ok();

        eventually(() -> assertThat(
                        admin.get(path + "/stats").ok().get("turnedCompliant").asInt())
                .isEqualTo(3));
        List<JsonNode> results = admin.events("subject=" + subject);
        assertThat(results)
                .extracting(result -> result.get("sender").asText())
                .containsExactlyInAnyOrder(
                        "application:coach",
                        "topic:" + licet.prefix + "application-logs",
                        "topic:" + licet.prefix + "policy-log");
        assertThat(results).allMatch(result -> result.get("receivedAt").asLong() >= before);
    }

    @Test
    void untimedEvent_inARequestThatWasKeptOpen_isDatedAfterAWithdrawalMeanwhile() throws IOException {
        as("subject").put(path + "/consent", version("grant", null)).ok();
        HttpURLConnection upload =
                (HttpURLConnection) admin.url().resolve("/v1/events").toURL().openConnection();
        upload.setRequestProperty("Authorization", "Bearer " + admin.token());
        upload.setChunkedStreamingMode(0);
        upload.setDoOutput(true);
        try (OutputStream body = upload.getOutputStream()) {
            body.write('\n');
            body.flush();
            as("subject").delete(path + "/consent").ok();
            assertThat(check("news", null)).isEqualTo("withdrawn");
            body.write(event("late", subject, null, "news").toString().getBytes(StandardCharsets.UTF_8));
        }

        assertThat(upload.getResponseCode()).isEqualTo(200);
        eventually(() ->
                assertThat(Records.reasons(admin.events("subject=" + subject))).containsEntry("late", "withdrawn"));
    }

    @Test
    void history_keepsAClaimedReceipt_andAddsTheImport() {
        ObjectNode claim = consent(subject, T0, "news");
        claim.put(
                        "version",
                        VersionJson.read(Version.Kind.CONSENT, claim, Arrival.of(T0, ""), warning -> {})
                                .identity())
                .put("recordedAt", T0)
                .put("recordedBy", "subject")
                .put("importedAt", T0)
                .put("importedBy", "subject");

        as("controller").post("/v1/consents", claim.toString()).ok();

        JsonNode stored = admin.get(path + "/consent/history").ok().at("/items/0");
        assertThat(stored.get("recordedBy").asText()).isEqualTo("subject");
        assertThat(stored.get("importedBy").asText()).isEqualTo("controller:dee");
        assertThat(stored.get("importedAt").asLong()).isGreaterThan(T0);
        eventually(() ->
                assertThat(admin.get(path + "/export?format=html").text()).contains("import on", "controller dee"));
    }

    @Test
    void restriction_stopsProcessingUntilItIsLifted_andIsOnRecord() {
        as("subject").put(path + "/consent", version("grant", null)).ok();

        as("controller")
                .put(path + "/restriction", "{\"reason\": \"accuracy is contested\"}")
                .ok();

        admin.post(
                        "/v1/events",
                        event("during", subject, System.currentTimeMillis() + 1_000, "news")
                                .toString())
                .ok();
        assertThat(check("news", null)).isEqualTo("restricted");
        assertThat(admin.post("/v1/audience", "{\"purpose\": \"news\"}").text()).doesNotContain('"' + subject + '"');
        assertThat(admin.get(path + "/consent").ok().get("restricted").asBoolean())
                .isTrue();
        eventually(() ->
                assertThat(Records.reasons(admin.events("subject=" + subject))).containsEntry("during", "restricted"));
        eventually(() -> assertThat(admin.get(path + "/export?format=html").text())
                .contains("Processing restricted", "accuracy is contested"));
        String exported =
                admin.get(path + "/consent/history").ok().at("/items/1").toString();
        assertThat(as("shop").post("/v1/consents", exported).problem(400)).contains("only a controller");
        assertThat(admin.post("/v1/consents", exported.replace("true,\"reason", "false,\"reason"))
                        .problem(400))
                .contains("/restriction");
        admin.post("/v1/consents", exported).ok();

        as("subject").delete(path + "/restriction").ok();

        assertThat(check("news", null)).isEqualTo("permitted");
    }

    @Test
    void auditTrail_hasAControllersWritesChecksAndRechecks_butNotAnApplications() {
        Api controller = admin.as(Role.CONTROLLER, subject);
        for (Api api : List.of(controller, admin.as(Role.APPLICATION, "coach"))) {
            api.put(path + "/consent", version("grant", null)).ok();
            api.post("/v1/check", event(null, subject, null, "news").toString()).ok();
        }
        controller.delete("/v1/applications/none/policy").ok();
        controller.delete(path + "/restriction").ok();
        controller.post("/v1/rechecks?reason=undecided", "").ok();

        eventually(() -> {
            JsonNode entries = admin.get("/v1/audit?limit=1000").ok().get("items");
            assertThat(entries.valueStream()
                            .filter(entry -> entry.get("by").asText().equals("controller:" + subject))
                            .map(entry -> entry.get("action").asText()))
                    .containsExactlyInAnyOrder("write", "check", "write", "restriction", "recheck");
            assertThat(entries.findValuesAsText("role")).doesNotContain("application");
        });
    }

    @Test
    void write_thatAnErasureCovers_isDroppedAndNotAccepted() {
        admin.delete(path).ok();

        for (JsonNode reply : List.of(
                admin.post("/v1/events", event("old", subject, T0, "news").toString())
                        .ok(),
                admin.post("/v1/consents", consent(subject, T0, "news").toString())
                        .ok())) {
            assertThat(List.of(
                            reply.get("accepted").asInt(), reply.get("dropped").asInt()))
                    .containsExactly(0, 1);
        }
    }

    private Api as(String who) {
        return switch (who) {
            case "subject" -> admin.as(Role.SUBJECT, subject);
            case "controller" -> admin.as(Role.CONTROLLER, "dee");
            default -> admin.as(Role.APPLICATION, who);
        };
    }

    private String version(String kind, Long time) {
        ObjectNode version = switch (kind) {
            case "grant" -> consent(subject, time, "news");
            case "both" -> consent(subject, time, "arts");
            default -> consent(subject, time);
        };
        if (kind.equals("both") || kind.equals("object")) {
            version.putArray("objections").addObject().put("purpose", "news");
        }
        return version.put("consentID", "c").toString();
    }

    private String check(String purpose, Long time) {
        return admin.post("/v1/check", event(null, subject, time, purpose).toString())
                .ok()
                .get("reason")
                .asText();
    }

    private static String applicationToken(String how) {
        String[] words = how.split(" ", -1);
        if (words[0].equals("issuer")) {
            List<String> applications = List.of(words).subList(1, words.length);
            return issuer.token(
                    Map.of("aud", "licet", "sub", "ads", "roles", "application", "applications", applications));
        }
        return CommandRun.licet("token", "--secret-file", licet.secretFile, "--role", "application", words[0], words[1])
                .out()
                .strip();
    }
}
