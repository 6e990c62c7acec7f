package licet.system.api;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static licet.system.harness.Records.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.runtime.consentlog.Change;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Elastic;
import licet.system.harness.Installation;
import licet.system.harness.LedgerCheck;
import licet.system.harness.LicetProcess;
import licet.system.harness.LiveStream;
import licet.system.harness.Topics;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class ErasureIT {
    /** Compression has nothing to shorten in it, so a file that holds it shows it. */
    private static final String ID = "zq7xkv3wjm9ypg";

    @Test
    void erasure_coversWhatIsInFlight_survivesACrash_andOutlastsAReplay(@TempDir Path folder) throws IOException {
        try (Installation licet = new Installation()) {
            Api front = licet.start("front", "--services", "log-ingest,consent-store");
            List<String> consents = List.of(
                    consent(ID, T0, "health").toString(),
                    consent("bystander", T0, "health").toString());
            List<String> events = List.of(
                    event("own", ID, T0 + 1, "health").toString(),
                    event("other", "bystander", T0 + 1, "health").toString());
            try (LicetProcess process =
                    new LicetProcess(folder, "serve", licet.arguments("index", "--services", "transparency-api"))) {
                Api index = new Api(process.awaitReady(), licet.tokens);
                licet.start("checker", "--services", "compliance-checker");
                front.post("/v1/consents", consents).ok();
                front.post("/v1/events", events).ok();
                front.post(
                                "/v1/events",
                                event("misdated", ID, System.currentTimeMillis() + 43_200_000, "health")
                                        .toString())
                        .ok();
                licet.topics.send("application-logs", "k", "{\"userID\": \"" + ID + "\", broken");
                index.awaitSettled(3);
                Api.eventually(
                        () -> assertThat(index.get("/v1/rejected").text()).contains(ID));

                // With no checker, this event stays in flight and the erasure cannot finish before the crash.
                licet.stop("checker");
                front.post("/v1/events", event("flying", ID, null, "health").toString())
                        .ok();
                index.as(Role.SUBJECT, ID).delete("/v1/subjects/" + ID).ok();
                assertThat(index.events("subject=" + ID)).isEmpty();
                process.kill();
            }
            Api api = licet.start("index", "--services", "compliance-checker,transparency-api");
            api.awaitSettled(1);
            assertOnlyTheBystanderIsLeft(front, api, "other");

            assertThat(front.post("/v1/consents", consents).ok().get("warnings").toString())
                    .contains("before its subject's erasure");
            licet.topics.sendAll("full-policies", "userID", consents);
            licet.topics.sendAll("application-logs", "eventID", events);
            licet.topics.sendAll("policy-log", "userID", events);
            licet.topics.sendAll(
                    "checked-application-logs",
                    "userID",
                    licet.topics.values("checked-application-logs").stream()
                            .map(JsonNode::toString)
                            .toList());
            front.post(
                            "/v1/events",
                            event("after", "bystander", T0 + 2, "health").toString())
                    .ok();
            api.awaitSettled(2);
            assertOnlyTheBystanderIsLeft(front, api, "other", "after");

            front.post("/v1/events", event("violation", ID, null, "health").toString())
                    .ok();
            front.put(
                            "/v1/subjects/" + ID + "/consent",
                            consent(ID, System.currentTimeMillis() + 1, "health")
                                    .toString())
                    .ok();
            front.post(
                            "/v1/events",
                            event("returned", ID, System.currentTimeMillis() + 2, "health")
                                    .toString())
                    .ok();
            api.awaitSettled(4);
            assertThat(reasons(api.events("subject=" + ID)))
                    .isEqualTo(Map.of("violation", "no-consent", "returned", "permitted"));
            LedgerCheck.assertSound(licet, api);
        }
    }

    @Test
    void cleanUp_leavesNoByteOfTheId(@TempDir Path folder, @TempDir Path elsewhere) throws IOException {
        Path data = folder.resolve("licet-data");
        try (LicetProcess serve = new LicetProcess(
                folder,
                "serve",
                List.of("--port", 0, "--kafka-port", 0, "--partitions", 1, "--erasure-period", "40s"))) {
            Api api = new Api(
                    serve.awaitReady(), new Tokens(Secret.read(data.resolve("licet.secret")), Clock.systemUTC()));
            try (Topics topics = new Topics(serve.err().replaceFirst("(?s).*Kafka is at (\\S+).*", "$1"), "")) {
                for (String subject : List.of(ID, "bystander")) {
                    topics.send(
                            "application-logs",
                            "k",
                            event("e", subject, T0 + 1, "health").toString());
                    topics.send("application-logs", subject, "not JSON");
                    for (Charset wide : List.of(StandardCharsets.UTF_16, StandardCharsets.UTF_16LE)) {
                        topics.send(
                                "application-logs", null, "k", broken(subject).getBytes(wide));
                    }
                    topics.send(
                            "full-policies",
                            subject,
                            consent(subject, T0, "health")
                                    .put("consentID", subject + "-1")
                                    .toString());
                    ObjectNode objection = consent(subject, T0)
                            .put("consentID", subject + "-2")
                            .put("evidence", subject);
                    objection.putArray("objections").addObject().put("purpose", "calls-to-" + subject);
                    topics.send("full-policies", subject, objection.toString());
                }
            }
            Api.eventually(() -> assertThat(api.events("reason=permitted")).hasSize(2));
            Api.eventually(
                    () -> assertThat(api.get("/v1/rejected").ok().get("total").asInt())
                            .isEqualTo(6));
            // An import keeps the time of receipt that it states, here that of a host whose clock is ahead.
            // A linked person's erasure is dated after it, and the period counts from then.
            Version ahead =
                    Version.withdrawal(Version.Kind.CONSENT, ID, "ahead", System.currentTimeMillis() + 45_000, "test");
            api.post("/v1/consents", new String(VersionJson.write(ahead), StandardCharsets.UTF_8))
                    .ok();
            assertThat(api.get("/v1/subjects/" + ID + "/consent/history")
                            .ok()
                            .at("/items/2/recordedAt")
                            .asLong())
                    .isEqualTo(ahead.timestamp());
            // Another ID of theirs goes with them, and so do the links that a stranger's ID once had to them.
            api.post(
                            "/v1/consents",
                            List.of(
                                    "{\"userID\": \"%s@Example.org\", \"links\": [\"%<s\"]}".formatted(ID),
                                    "{\"userID\": \"bystander\", \"timestamp\": %d, \"links\": [\"%s\"]}"
                                            .formatted(T0 - 9, ID),
                                    "{\"userID\": \"bystander\", \"timestamp\": %d, \"unlinks\": [\"%s\"]}"
                                            .formatted(T0 - 8, ID)))
                    .ok();
            assertThat(api.get("/v1/sparql?query=" + Api.encode("SELECT * { ?s ?p ?o }"))
                            .text())
                    .contains(ID);
            for (String subject : List.of(ID, "bystander")) {
                String task = request(api, subject, "access") + "/tasks/coach";
                api.put(task + "/file?name=" + subject + ".txt", "The file of " + subject)
                        .ok();
                api.put(
                                task,
                                Json.object()
                                        .put("state", "done")
                                        .put("note", subject)
                                        .toString())
                        .ok();
            }
            request(api, ID, "portability");
            assertThat(filesWith(ID, data).toString())
                    .contains(
                            "kafka/licet-requests-",
                            "kafka/consents-",
                            "kafka/rejected-",
                            "services/subjects/",
                            "elasticsearch/data",
                            "values/data.mdb");

            Path keys = elsewhere.resolve("licet.keys");
            CommandRun backup =
                    CommandRun.licet("backup", folder.resolve("licet.backup"), "--backup-keys", keys, "--data", data);
            assertThat(backup.status()).as(backup.err()).isZero();
            String pseudonym = Secret.read(data.resolve("licet.secret")).pseudonym(ID);
            List<String> own = Files.readAllLines(keys).stream()
                    .filter(line -> line.contains(pseudonym))
                    // Compression may shorten either end of a key.
                    .map(line -> Json.parse(line).get("key").asText().substring(4, 40))
                    .toList();
            assertThat(own)
                    .isNotEmpty()
                    .allSatisfy(
                            key -> assertThat(filesWith(key, data).toString()).contains("licet-backup-keys"));

            api.put(
                            request(api, ID, "erasure") + "/tasks/coach",
                            Json.object()
                                    .put("state", "retained")
                                    .put("note", ID)
                                    .put("ground", "The invoices of " + ID)
                                    .toString())
                    .ok();
            JsonNode receipt = api.delete("/v1/subjects/" + ID).ok();

            assertThat(receipt.get("goneNow")).hasSize(2);
            assertThat(receipt.has("warning")).isFalse();
            assertThat(receipt.get("objections")).hasSize(1);
            assertThat(api.get("/v1/rejected").ok().get("total").asInt()).isEqualTo(3);
            assertThat(LocalDate.parse(receipt.get("goneBy").asText()))
                    .isAfter(LocalDate.ofInstant(
                            Instant.ofEpochMilli(receipt.get("erasedAt").asLong()), ZoneOffset.UTC));
            assertThat(api.get("/v1/subjects/" + ID + "/export").ok().toString())
                    .doesNotContain("Health", "not JSON");
            Api.eventually(() -> assertThat(filesWith(ID, folder)).isEmpty());
            Api.eventually(() -> assertThat(own)
                    .allSatisfy(key -> assertThat(filesWith(key, data)).isEmpty()));
            assertThat(api.get("/v1/sparql?query=" + Api.encode("SELECT * { ?s ?p ?o }"))
                            .text())
                    .contains("bystander");
            assertThat(filesWith("bystander", data).toString())
                    .contains("kafka/licet-requests-", "values/data.mdb", ".sst", "kafka/consents-");
            assertThat(api.get("/v1/subjects/bystander/consent")
                            .ok()
                            .get("status")
                            .asText())
                    .isEqualTo("granted");
            assertThat(api.events("subject=bystander")).hasSize(1);
            assertThat(api.get("/metrics").text()).doesNotContain(ID);
        }
        assertThat(filesWith(ID, folder)).isEmpty();
    }

    @Test
    void cleanUp_reachesEveryProcess_evenOneThatWasAwayForLongerThanTombstonesLast()
            throws IOException, InterruptedException, ExecutionException {
        try (Installation licet = new Installation();
                Admin admin = Admin.create(Map.of("bootstrap.servers", licet.servers.kafka))) {
            Api api = licet.start(
                    "front",
                    "--partitions",
                    1,
                    "--erasure-period",
                    "30s",
                    "--services",
                    "log-ingest,consent-store,transparency-api");
            Object[] checker = {"--services", "compliance-checker", "--erasure-period", "30s"};
            api.post(
                            "/v1/consents",
                            List.of(
                                    consent(ID, T0, "health").toString(),
                                    consent("bystander", T0, "health").toString()))
                    .ok();
            // A store is sure to be on the disk only once it has been closed.
            int events = 0;
            for (String node : List.of("away", "one", "two")) {
                licet.start(node, checker);
                api.post("/v1/events", event(node, "bystander", T0, "health").toString())
                        .ok();
                api.awaitSettled(++events);
                licet.stop(node);
                assertThat(filesWith(ID, licet.folder.resolve(node))).isNotEmpty();
            }
            licet.start("one", checker);
            licet.start("two", checker);

            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, licet.prefix + "consents"),
                            List.of(new AlterConfigOp(
                                    new ConfigEntry("delete.retention.ms", "0"), AlterConfigOp.OpType.SET))))
                    .all()
                    .get();

            api.delete("/v1/subjects/" + ID).ok();

            String pseudonym = Secret.read(licet.secretFile).pseudonym(ID);
            Api.eventually(() -> assertThat(licet.topics.read("consents"))
                    .noneMatch(record -> new String(record.key(), StandardCharsets.UTF_8).startsWith(pseudonym)));
            assertThat(filesWith(ID, licet.folder.resolve("away"))).isNotEmpty();
            licet.start("away", checker);
            for (String node : List.of("one", "two", "away")) {
                Api.eventually(() ->
                        assertThat(filesWith(ID, licet.folder.resolve(node))).isEmpty());
                assertThat(filesWith("bystander", licet.folder.resolve(node))).isNotEmpty();
            }
        }
    }

    @Test
    void erasure_takesAllOfTheSubjects_andNobodyElses() throws IOException {
        try (Installation licet = new Installation()) {
            Api api = licet.start("all", "--partitions", 1);
            Secret secret = Secret.read(licet.secretFile);
            licet.topics.send("application-logs", "1", broken("bob"));
            Api.eventually(() -> assertThat(api.get("/v1/rejected").text()).contains("bob"));
            indexAsTheFirstRelease(licet, "old", broken("bob"), secret.pseudonym("1"));
            indexAsTheFirstRelease(
                    licet,
                    "wide",
                    new String(broken("1").getBytes(StandardCharsets.UTF_16), StandardCharsets.UTF_8),
                    secret.pseudonym("b"));
            Version ahead =
                    Version.withdrawal(Version.Kind.CONSENT, "1", null, System.currentTimeMillis() + 3_600_000, "test");
            licet.topics.send("consents", 0, secret.pseudonym("1") + "/ahead", Change.write(ahead));

            JsonNode unknown = api.delete("/v1/subjects/b").ok();
            assertThat(unknown.get("nothingHeld").asBoolean())
                    .as(unknown.toString())
                    .isTrue();
            assertThat(api.get("/v1/subjects/1/export").ok().get("refused")).hasSize(1);
            assertThat(api.delete("/v1/subjects/1").ok().get("goneNow")).hasSize(2);

            assertThat(api.get("/v1/rejected").ok().get("items").findValuesAsText("value"))
                    .containsExactly(broken("bob"), broken("bob"));
            assertThat(api.get("/v1/subjects/bob/export").ok().get("refused")).hasSize(2);
            assertThat(api.get("/v1/subjects/1/export").ok().get("consents")).isEmpty();
            assertThat(api.get("/v1/subjects/1/consent/history").ok().get("items"))
                    .isEmpty();
            // The erasure has not moved on with that clock, so the subject can return at once.
            assertThat(api.put(
                                    "/v1/subjects/1/consent",
                                    consent("1", null, "health").toString())
                            .status())
                    .isEqualTo(200);
            api.post("/v1/events", event("waiting", "cy", T0, "health").toString())
                    .ok();
            assertThat(api.delete("/v1/subjects/cy").ok().get("nothingHeld").asBoolean())
                    .isFalse();
        }
    }

    /** Returns its path. */
    private static String request(Api api, String subject, String type) {
        return "/v1/requests/"
                + api.post(
                                "/v1/requests",
                                Json.object()
                                        .put("userID", subject)
                                        .put("type", type)
                                        .put("note", "From " + subject)
                                        .toString())
                        .ok()
                        .get("id")
                        .asText();
    }

    private static String broken(String subject) {
        return "{\"userID\":\"" + subject + "\",\"days\":1, broken";
    }

    private static void indexAsTheFirstRelease(Installation licet, String id, String value, String mention) {
        ObjectNode document = Json.object()
                .put("identity", id)
                .put("rejectedAt", T0)
                .put("topic", licet.prefix + "application-logs")
                .put("value", value);
        document.putObject("search").put("time", T0).putArray("mentions").add(mention);
        new Elastic(licet).send("PUT", "licet-rejected-v1-2024-03/_doc/" + id + "?refresh=true", document.toString());
    }

    @Test
    void erasure_leavesAnAuditEntry_andKeepsAReplayOffTheLiveStream() throws IOException, InterruptedException {
        try (Installation licet = new Installation()) {
            Api api = licet.start("all", "--partitions", 1);
            api.post(
                            "/v1/events",
                            List.of(
                                    event("own", ID, T0, "health").toString(),
                                    event("other", "bystander", T0, "health").toString()))
                    .ok();
            api.awaitSettled(2);
            api.as(Role.CONTROLLER, "officer").delete("/v1/subjects/" + ID).ok();

            Api.eventually(() -> assertThat(
                            api.get("/v1/audit?subject=" + ID).ok().get("items"))
                    .singleElement()
                    .satisfies(entry -> {
                        assertThat(entry.get("action").asText()).isEqualTo("erasure");
                        assertThat(entry.toString()).contains("officer").doesNotContain(ID);
                    }));
            try (LiveStream stream = new LiveStream(api, "").reading()) {
                // One partition keeps their order, so the bystander's result comes after the other was passed over.
                licet.topics.sendAll(
                        "checked-application-logs",
                        "userID",
                        licet.topics.values("checked-application-logs").stream()
                                .map(JsonNode::toString)
                                .toList());
                Api.eventually(
                        () -> assertThat(reasons(List.copyOf(stream.results))).containsKey("other"));
                assertThat(stream.results).hasSize(1);
            }
        }
    }

    private static void assertOnlyTheBystanderIsLeft(Api front, Api api, String... events) {
        assertThat(reasons(api.events(""))).containsOnlyKeys(events);
        assertThat(api.get("/v1/stats").ok().get("consents").asInt()).isEqualTo(1);
        assertThat(api.get("/v1/rejected").text()).doesNotContain(ID);
        assertThat(front.get("/v1/sparql?query=" + Api.encode("SELECT * { ?s ?p ?o }"))
                        .text())
                .contains("bystander")
                .doesNotContain(ID);
        assertThat(front.post("/v1/check", event(null, ID, null, "health").toString())
                        .ok()
                        .get("reason")
                        .asText())
                .isEqualTo("no-consent");
    }

    /** In UTF-8 or UTF-16. */
    private static boolean holds(byte[] file, String text) {
        return Stream.of(text, String.join("\0", text.split("")))
                .anyMatch(new String(file, StandardCharsets.ISO_8859_1)::contains);
    }

    /** Files come and go during the search, and Kafka's empty indexes and the server's jars are large. */
    private static List<String> filesWith(String text, Path folder) {
        List<String> found = new ArrayList<>();
        for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            try {
                if (file.isDirectory()) {
                    found.addAll(filesWith(text, file.toPath()));
                } else if (!file.getName().matches(".*\\.(jar|index|timeindex)")
                        && holds(Files.readAllBytes(file.toPath()), text)) {
                    found.add(file.toString());
                }
            } catch (IOException e) {
                assertThat(e).isInstanceOf(NoSuchFileException.class);
            }
        }
        return found;
    }
}
