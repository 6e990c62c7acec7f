package licet.system.operations;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import licet.system.harness.Api;
import licet.system.harness.Elastic;
import licet.system.harness.Installation;
import licet.system.harness.LicetProcess;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One subject has 100 events of nearly the largest size, and every process has 512 MB of heap. */
class LargeRecordsSuite {
    private static final int EVENTS = 100;
    private static final String MARCH = "licet-results-v1-2024-03";
    private static final Map<String, String> SMALL_HEAP =
            Map.of("_JAVA_OPTIONS", "-Xmx512m -XX:+ExitOnOutOfMemoryError");

    private int others;

    @Test
    void largeEvents_areListedExportedRepairedBackedUpAndErased_whileOthersGoOn(@TempDir Path folder)
            throws IOException {
        try (Installation licet = new Installation();
                Installation copy = new Installation();
                LicetProcess serve =
                        new LicetProcess(folder, "serve", licet.arguments("all", "--partitions", 2), SMALL_HEAP)) {
            Api api = new Api(serve.awaitReady(), licet.tokens);
            api.post("/v1/consents", consent("bob", T0, "health").toString()).ok();
            for (int i = 0; i < EVENTS; i++) {
                assertThat(api.post("/v1/events", large(i)).ok().get("accepted").asInt())
                        .isEqualTo(1);
            }
            api.awaitSettled(EVENTS);
            assertReadsGiveEverything(api);
            besideOthers(api, () -> backdate(api, consent("big", T0, "health")));
            assertThat(count(api, "revised=true")).isEqualTo(EVENTS);

            forgetSizes(new Elastic(licet));
            assertReadsGiveEverything(api);
            besideOthers(api, () -> backdate(api, consent("big", T0 + 1)));
            assertThat(new Elastic(licet)
                            .send("GET", MARCH + "/_count?q=search.bytes:%3E900000", "")
                            .path("count")
                            .asInt())
                    .as("revised again, and so with their sizes")
                    .isEqualTo(EVENTS);

            forgetSizes(new Elastic(licet));
            Path archive = folder.resolve("archive");
            Path keys = folder.resolve("keys");
            run(folder, licet, "backup", archive, "--backup-keys", keys);
            Files.copy(licet.secretFile, copy.secretFile, StandardCopyOption.REPLACE_EXISTING);
            run(folder, copy, "restore", archive, "--backup-keys", keys);
            assertThat(new Elastic(copy)
                            .send("GET", MARCH + "/_count", "")
                            .path("count")
                            .asInt())
                    .isEqualTo(EVENTS + others);
            run(folder, licet, "reindex");
            assertThat(new Elastic(licet)
                            .send("GET", MARCH + "/_count?q=search.bytes:%3E900000", "")
                            .path("count")
                            .asInt())
                    .isEqualTo(EVENTS);

            besideOthers(api, () -> api.delete("/v1/subjects/big").ok());
            api.awaitSettled(others);
            assertThat(serve.process.isAlive()).as(serve.err()).isTrue();
        } catch (RuntimeException | AssertionError e) {
            try (var files = Files.list(folder)) {
                for (Path log : files.filter(file -> file.toString().matches(".*\\.(err|out)"))
                        .toList()) {
                    e.addSuppressed(new Exception(StringUtils.right(Files.readString(log), 3_000)));
                }
            }
            throw e;
        }
    }

    private void assertReadsGiveEverything(Api api) {
        Api own = api.as(Role.SUBJECT, "big");
        besideOthers(api, () -> {
            assertThat(listed(own, "limit=100")).hasSize(EVENTS).doesNotHaveDuplicates();
            assertThat(listed(api, "limit=1000&process=coach")).hasSize(EVENTS).doesNotHaveDuplicates();
            assertThat(own.get("/v1/export").text().lines().count()).isEqualTo(EVENTS);
            assertThat(StringUtils.countMatches(
                            own.get("/v1/subjects/big/export").text(), "\"eventID\":\"big-"))
                    .isEqualTo(EVENTS);
            assertThat(own.get("/v1/subjects/big/export?format=html").text()).endsWith("</html>\n");
        });
        besideOthers(
                api,
                () -> assertThat(IntStream.range(0, 40)
                                .mapToObj(i -> CompletableFuture.supplyAsync(
                                        () -> own.get("/v1/events").status(), task -> new Thread(task).start()))
                                .toList())
                        .extracting(CompletableFuture::join)
                        .contains(200)
                        .isSubsetOf(200, 429, 503));
    }

    /** Returns once the results are repaired. */
    private static void backdate(Api api, ObjectNode consent) {
        api.post("/v1/consents", consent.toString()).ok();
        Api.eventually(() -> assertThat(
                        api.get("/v1/stats").ok().path("pendingRechecks").asText())
                .isEqualTo("0"));
    }

    private static int count(Api api, String filter) {
        return api.get("/v1/stats?subject=big&" + filter).ok().get("events").asInt();
    }

    /** Another subject's checks and verdicts go on during some work. */
    private void besideOthers(Api api, Runnable work) {
        CompletableFuture<Void> working = CompletableFuture.runAsync(work, task -> new Thread(task).start());
        do {
            String event = event("bob-" + others++, "bob", T0 + 1, "health")
                    .put("process", "other")
                    .toString();
            assertThat(api.post("/v1/check", event).ok().get("compliant").asBoolean())
                    .isTrue();
            api.post("/v1/events", event).ok();
            Api.eventually(() -> assertThat(api.get("/v1/events?subject=bob&compliant=true&limit=1")
                            .ok()
                            .get("total")
                            .asInt())
                    .isEqualTo(others));
        } while (!working.isDone());
        working.join();
    }

    private static List<String> listed(Api api, String query) {
        List<String> ids = new ArrayList<>();
        String cursor = "";
        do {
            Api.Reply reply = api.get("/v1/events?" + query + cursor);
            JsonNode page = reply.ok();
            assertThat(reply.text().length()).isLessThan(6 << 20);
            assertThat(page.get("total").asInt()).isEqualTo(EVENTS);
            page.get("items").forEach(item -> ids.add(item.get("eventID").asText()));
            cursor = page.get("next").isNull()
                    ? ""
                    : "&cursor=" + page.get("next").asText();
        } while (!cursor.isEmpty());
        return ids;
    }

    /** Makes the documents what the first release stored. */
    private static void forgetSizes(Elastic elastic) {
        String sized = MARCH + "/_search?size=4&version=true&q=userID:big%20AND%20search.bytes:%3E0";
        for (JsonNode hits = elastic.send("GET", sized, "").at("/hits/hits");
                !hits.isEmpty();
                hits = elastic.send("GET", sized, "").at("/hits/hits")) {
            for (JsonNode hit : hits) {
                hit.get("_source").withObjectProperty("search").remove("bytes");
                elastic.send(
                        "PUT",
                        "%s/_doc/%s?version_type=external_gte&version=%s&routing=%s"
                                .formatted(
                                        MARCH,
                                        Api.encode(hit.get("_id").asText()),
                                        hit.get("_version"),
                                        hit.get("_routing").asText()),
                        hit.get("_source").toString());
            }
            elastic.send("POST", MARCH + "/_refresh", "");
        }
    }

    private static void run(Path folder, Installation licet, String command, Object... more) throws IOException {
        List<String> words = new ArrayList<>(licet.arguments("command", more));
        int port = words.indexOf("--port");
        words.subList(port, port + 2).clear();
        try (LicetProcess process = new LicetProcess(folder, command, words, SMALL_HEAP)) {
            assertThat(process.awaitExit()).as(process.err()).isZero();
        }
    }

    /** An event of about 938 KB. */
    private static String large(int number) {
        ObjectNode event = event("big-" + number, "big", T0 + 10 + number, "health");
        ArrayNode data = event.putArray("data");
        for (int i = 0; i < 1_000; i++) {
            data.add("https://example.org/data/" + i + "/" + "d".repeat(437));
        }
        ArrayNode recipients = event.putArray("recipient");
        for (int i = 0; i < 1_000; i++) {
            recipients.add("https://example.org/who/" + i + "/" + "r".repeat(438));
        }
        assertThat(Json.bytes(event).length).isBetween(930_000, 945_000);
        return event.toString();
    }
}
