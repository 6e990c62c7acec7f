package licet.system.verdicts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static licet.system.harness.Records.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import licet.policy.json.Json;
import licet.policy.model.Limits;
import licet.policy.model.Spl;
import licet.runtime.kafka.Rejection;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.Records;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad records never stop a service and are never dropped silently; and SPECIAL's producers work as they are. */
public class BadInputIT {
    private static final String OVERSIZED = "{\"userID\":\"x\",\"note\":\"" + "x".repeat(Limits.RECORD_BYTES) + "\"}";

    private static Installation licet;
    private static Api api;

    @BeforeAll
    static void start() throws IOException {
        licet = new Installation();
        api = licet.start("all");
    }

    @AfterAll
    static void stop() {
        licet.close();
    }

    @Test
    void post_reportsEachBadLineAndStoresTheRest() {
        JsonNode reply = api.post(
                        "/v1/events",
                        List.of(
                                event("first", "lines", T0, "health").toString(),
                                "{\"userID\": \"lines\", ",
                                "",
                                "null",
                                OVERSIZED,
                                event("typo", "lines", T0, "health")
                                        .put("purpos", "news")
                                        .without("purpose")
                                        .toString(),
                                event("last", "lines", T0, "helth")
                                        .put("colour", "red")
                                        .toString()))
                .ok();

        assertThat(reply.get("accepted").asInt()).isEqualTo(2);
        assertThat(reply.get("rejected").findValuesAsText("line")).containsExactly("2", "4", "5", "6");
        assertThat(reply.at("/rejected/3/reason").asText())
                .isEqualTo("unknown key \"purpos\"; did you mean \"purpose\"?");
        assertThat(reply.get("warnings").toString()).contains("colour", "svpu:Health");
        Api.eventually(() -> assertThat(reasons(api.events("subject=lines"))).containsOnlyKeys("first", "last"));
    }

    @Test
    void post_withNothingAcceptable_isAProblem() throws IOException {
        ByteArrayOutputStream bomb = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bomb)) {
            out.write(" ".repeat(Limits.BODY_BYTES + 1).getBytes(UTF_8));
        }

        assertThat(api.post("/v1/events", "").problem(400)).contains("no records");
        assertThat(api.post("/v1/events", "{}").problem(400)).contains("line 1: \"userID\" is missing");
        assertThat(api.send("POST", "/v1/events", new byte[1], "Content-Type", "image/png")
                        .problem(415))
                .contains("text/csv");
        assertThat(api.send("POST", "/v1/events", bomb.toByteArray()).problem(413))
                .contains("limit");
        assertThat(api.get("/v1/events?subjet=ana").problem(400)).contains("did you mean \"subject\"");
        assertThat(api.get("/v1/nothing").problem(404)).contains("/v1/nothing");
        assertThat(new Api(api.url(), null, null).get("/v1/events").problem(401))
                .contains("Bearer");
    }

    @Test
    void eventFarAhead_canBeAskedAboutButNotLogged() {
        long later = 4_000_000_000_000L;
        String event = event("later", "ahead", later, "health").toString();

        assertThat(api.post("/v1/events", event).problem(400)).contains("more than a day ahead");
        assertThat(api.post("/v1/check", event).ok().get("timestamp").asLong()).isEqualTo(later);
        assertThat(api.post("/v1/check", "").problem(400)).contains("no records");
        assertThat(api.post("/v1/check", "[]").ok()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"application-logs", "policy-log"})
    void topic_sendsBadEventsToRejected(String topic) {
        List<byte[]> bad = Arrays.asList(
                "{\"userID\":".getBytes(UTF_8),
                new byte[0],
                null,
                "null".getBytes(UTF_8),
                new byte[] {0, -1, -2},
                OVERSIZED.getBytes(UTF_8));
        bad.forEach(value -> licet.topics.send(topic, 0, "bad", value));
        licet.topics.send(
                topic, 0, "any", Json.bytes(event("after", topic, T0, "health").without("purpose")));

        Api.eventually(() -> assertThat(reasons(api.events("subject=" + topic))).containsOnlyKeys("after"));
        List<ConsumerRecord<byte[], byte[]>> rejected = licet.topics.read("rejected").stream()
                .filter(record -> Rejection.read(record).topic().equals(licet.prefix + topic))
                .toList();
        assertThat(rejected.stream().map(ConsumerRecord::value)).containsExactlyElementsOf(bad);
        assertThat(Rejection.read(rejected.get(5)).reason()).contains("larger than the limit");
        Api.eventually(() -> assertThat(api.get("/v1/rejected").ok().get("items"))
                .anyMatch(item -> item.get("topic").asText().endsWith(topic)
                        && item.get("reason").asText().equals("the record is null")));
    }

    @Test
    void policyLog_reroutesARecordOnTheWrongPartition() {
        api.post("/v1/consents", consent("astray", T0, "health").toString()).ok();
        for (int partition = 0; partition < 10; partition++) {
            licet.topics.send(
                    "policy-log", partition, "k", Json.bytes(event("p" + partition, "astray", T0 + 1, "health")));
        }

        Api.eventually(
                () -> assertThat(api.events("subject=astray&reason=permitted")).hasSize(10));
    }

    @Test
    void fullPolicies_takesSpecialsRecords() {
        ObjectNode policy = Json.object().put("_id", "5b3f").put("explanation", "To coach you");
        Records.policy("http://www.specialprivacy.eu/vocabs/purposes#Health")
                .properties()
                .forEach(term -> policy.set(term.getKey() + "Collection", term.getValue()));
        licet.topics.send("full-policies", "keyed", "{\"simplePolicies\":[" + policy + "]}");

        assertThat(api.get("/v1/subjects/keyed/consent")
                        .ok()
                        .at("/simplePolicies/0/_id")
                        .asText())
                .isEqualTo("5b3f");
        assertThat(check("keyed")).isEqualTo("permitted");
        licet.topics.send("full-policies", "keyed", null);
        assertThat(check("keyed")).isEqualTo("withdrawn");
    }

    @Test
    void fullPolicies_storesARefusedConsentAsPermittingNothing() {
        for (String subject : List.of("garbled", "misspelt")) {
            licet.topics.send(
                    "full-policies", subject, consent(subject, T0, "health").toString());
        }
        licet.topics.send("full-policies", "garbled", "{\"simplePolicies\": [");
        licet.topics.send(
                "full-policies",
                "other",
                consent("misspelt", T0 + 1, "news").put("expirs", 1).toString());
        licet.topics.send("full-policies", null, null);

        assertThat(check("garbled")).isEqualTo("unreadable-consent");
        assertThat(check("misspelt")).isEqualTo("unreadable-consent");
        assertThat(check("other")).isEqualTo("no-consent");
        assertThat(licet.topics.read("rejected"))
                .filteredOn(record -> Rejection.read(record).topic().endsWith("full-policies"))
                .hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"consents", "checked-application-logs", "licet-rechecks"})
    void ownTopic_survivesAForeignRecord(String topic) {
        licet.topics.send(topic, "k", "[not Licet's");

        Api.eventually(() -> assertThat(api.get("/v1/rejected").ok().findValuesAsText("topic"))
                .contains(licet.prefix + topic));
        assertThat(check("nobody")).isEqualTo("no-consent");
        assertThat(api.get("/health/live").ok().get("status").asText()).isEqualTo("up");
    }

    @Test
    void everyFormat_reachesTheIndex() throws IOException {
        String turtle = """
                @prefix splog: <http://www.specialprivacy.eu/langs/splog#> .
                @prefix spl: <http://www.specialprivacy.eu/langs/usage-policy#> .
                <http://example.com/logEntries/%s> a splog:LogEntry ;
                  splog:dataSubject <http://www.example.com/users/formats> ;
                  splog:validityTime "2024-03-02T00:00:00Z" ;
                  splog:logEntryContent [ spl:hasPurpose <http://www.specialprivacy.eu/vocabs/purposes#Health> ] .
                """;
        Path csv = Files.writeString(
                licet.folder.resolve("events.csv"),
                "eventID;userID;timestamp;purpose\r\nfile;formats;2024-03-02 09:00;news\r\n");
        String owl = "Prefix(spl:=<" + Spl.NAMESPACE
                + ">) Ontology(<urn:example:consent> EquivalentClasses(<urn:example:p> ObjectIntersectionOf("
                + "ObjectSomeValuesFrom(spl:hasData spl:AnyData) ObjectSomeValuesFrom(spl:hasProcessing spl:AnyProcessing)"
                + "ObjectSomeValuesFrom(spl:hasPurpose <http://www.specialprivacy.eu/vocabs/purposes#Health>)"
                + "ObjectSomeValuesFrom(spl:hasRecipient spl:AnyRecipient) ObjectSomeValuesFrom(spl:hasStorage spl:AnyStorage))))";

        for (String owner : List.of("subjects/formats/consent", "applications/described/policy")) {
            api.send(
                            "PUT",
                            "/v1/" + owner + "?timestamp=" + T0,
                            owl.getBytes(UTF_8),
                            "Content-Type",
                            "text/owl-functional")
                    .ok();
        }
        api.post("/v1/events", "{\"eventID\":\"bare\",\"userID\":\"formats\",\"process\":\"described\"}")
                .ok();
        api.send("POST", "/v1/events", turtle.formatted("http").getBytes(UTF_8), "Content-Type", "text/turtle")
                .ok();
        licet.topics.send("application-logs", "k", turtle.formatted("topic"));
        CommandRun run = CommandRun.licet(
                "import",
                "--events",
                csv,
                "--time-zone",
                "Europe/Brussels",
                "--url",
                api.url(),
                "--token",
                api.token());

        assertThat(run.status()).as(run.err()).isZero();
        Api.eventually(() -> assertThat(reasons(api.events("subject=formats")))
                .isEqualTo(
                        Map.of("bare", "permitted", "http", "permitted", "topic", "permitted", "file", "not-covered")));
    }

    private static String check(String subject) {
        return api.post("/v1/check", event(null, subject, null, "health").toString())
                .ok()
                .get("reason")
                .asText();
    }
}
