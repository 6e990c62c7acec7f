package licet.system.api;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static licet.system.harness.Records.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.runtime.auth.Tokens;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.LicetProcess;
import licet.system.harness.LiveStream;
import licet.system.harness.Topics;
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
                CompletableFuture<Api.Reply> cutOff = CompletableFuture.supplyAsync(
                        () -> index.as(Role.SUBJECT, ID).delete("/v1/subjects/" + ID));
                Api.eventually(() -> assertThat(front.get("/v1/subjects/" + ID + "/consent/history")
                                .ok()
                                .get("total")
                                .asInt())
                        .isZero());
                process.kill();
                assertThat(cutOff).failsWithin(Duration.ofMinutes(1));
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
        }
    }

    @Test
    void cleanUp_leavesNoByteOfTheId(@TempDir Path folder, @TempDir Path elsewhere) throws IOException {
        Path data = folder.resolve("licet-data");
        try (LicetProcess serve = new LicetProcess(
                folder,
                "serve",
                List.of("--port", 0, "--kafka-port", 0, "--partitions", 1, "--erasure-period", "40s"))) {
            Api api = new Api(serve.awaitReady(), new Tokens(Secret.read(data.resolve("licet.secret"))));
            try (Topics topics = new Topics(serve.err().replaceFirst("(?s).*Kafka is at (\\S+).*", "$1"), "")) {
                for (String subject : List.of(ID, "bystander")) {
                    topics.send(
                            "application-logs",
                            "k",
                            event("e", subject, T0 + 1, "health").toString());
                    topics.send("application-logs", subject, "not JSON");
                    topics.send(
                            "full-policies",
                            subject,
                            consent(subject, T0, "health")
                                    .put("consentID", subject + "-1")
                                    .toString());
                }
            }
            Api.eventually(() -> assertThat(api.events("reason=permitted")).hasSize(2));
            Api.eventually(
                    () -> assertThat(api.get("/v1/rejected").ok().get("total").asInt())
                            .isEqualTo(2));
            assertThat(filesWith(ID, data).toString())
                    .contains(
                            "kafka/consents-", "kafka/rejected-", "changelog", "elasticsearch/data", "values/data.mdb");

            Path keys = elsewhere.resolve("licet.keys");
            CommandRun backup =
                    CommandRun.licet("backup", folder.resolve("licet.backup"), "--backup-keys", keys, "--data", data);
            assertThat(backup.status()).as(backup.err()).isZero();
            String pseudonym = Secret.read(data.resolve("licet.secret")).pseudonym(ID);
            List<String> own = Files.readAllLines(keys).stream()
                    .filter(line -> line.contains(pseudonym))
                    .map(line -> Json.parse(line).get("key").asText())
                    .toList();
            assertThat(own)
                    .isNotEmpty()
                    .allSatisfy(
                            key -> assertThat(filesWith(key, data).toString()).contains("licet-backup-keys"));

            JsonNode receipt = api.delete("/v1/subjects/" + ID).ok();

            assertThat(receipt.get("goneNow")).hasSize(2);
            assertThat(receipt.has("warning")).isFalse();
            assertThat(LocalDate.parse(receipt.get("goneBy").asText()))
                    .isAfter(LocalDate.ofInstant(
                            Instant.ofEpochMilli(receipt.get("erasedAt").asLong()), ZoneOffset.UTC));
            assertThat(api.get("/v1/subjects/" + ID + "/export").ok().toString())
                    .doesNotContain("Health", "not JSON");
            Api.eventually(() -> assertThat(filesWith(ID, folder)).isEmpty());
            Api.eventually(() -> assertThat(own)
                    .allSatisfy(key -> assertThat(filesWith(key, data)).isEmpty()));
            assertThat(filesWith("bystander", data).toString()).contains("values/data.mdb", ".sst", "kafka/consents-");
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

    /** Files come and go during the search, and Kafka's empty indexes and the server's jars are large. */
    private static List<String> filesWith(String text, Path folder) {
        List<String> found = new ArrayList<>();
        for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            try {
                if (file.isDirectory()) {
                    found.addAll(filesWith(text, file.toPath()));
                } else if (!file.getName().matches(".*\\.(jar|index|timeindex)")
                        && new String(Files.readAllBytes(file.toPath()), StandardCharsets.ISO_8859_1).contains(text)) {
                    found.add(file.toString());
                }
            } catch (IOException e) {
                assertThat(e).isInstanceOf(NoSuchFileException.class);
            }
        }
        return found;
    }
}
