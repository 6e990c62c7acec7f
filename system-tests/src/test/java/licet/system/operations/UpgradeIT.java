package licet.system.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.LedgerCheck;
import licet.system.harness.LicetProcess;
import licet.system.harness.Records;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the release 7342b89 stored opens whole, and one command judges its results by today's rules. That release made
 * the fixture, through {@code src/test/upgrade/make-fixture}, from the records beside that script. Some of them are
 * ones that Licet now refuses, such as a time in 1975.
 */
class UpgradeIT {
    private static final Path FIXTURE = LicetProcess.ROOT.resolve("system-tests/src/test/resources/upgrade/7342b89");
    private static final String RESULTS = "/v1/events?limit=1000";

    /** The events whose reason today's rules change, by their ID. The release gave both {@code other-basis}. */
    private static final Map<String, String> CHANGED = Map.of("special-data", "not-covered", "marketing", "objected");

    /** What a result says of its event, which no recheck may change. */
    private static final List<String> EVENT_FIELDS = List.of(
            "identity",
            "eventID",
            "userID",
            "process",
            "timestamp",
            "type",
            "data",
            "processing",
            "purpose",
            "recipient",
            "storage");

    private final JsonNode release = Json.parseOwn(Files.readAllBytes(FIXTURE.resolve("answers.json")));
    private final String token = release.get("token").asText();
    private final Map<String, JsonNode> oldResults =
            byIdentity(release.get("answers").get(RESULTS));

    UpgradeIT() throws IOException {}

    @Test
    void dataFolder_opensWhole_andIsRechecked(@TempDir Path folder) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(FIXTURE.resolve("licet-data.zip"));
                Stream<Path> files = Files.walk(zip.getPath("licet-data"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.toString()));
            }
        }
        // The zip has no permissions. These are the ones with which the release wrote its secret.
        Files.setPosixFilePermissions(
                folder.resolve("licet-data/licet.secret"), PosixFilePermissions.fromString("rw-------"));

        try (LicetProcess serve = new LicetProcess(folder, "serve", List.of("--port", 0))) {
            assertUpgrades(new Api(serve.awaitReady(), null, token));
            assertCommitted(CommandRun.licet("ledger", "verify", "--data", folder.resolve("licet-data")));
            EmbeddedServerChecks servers = new EmbeddedServerChecks(folder.resolve("licet-data"));
            assertThat(servers.listeners()).containsOnlyKeys("LICET", "CONTROLLER");
            servers.assertElasticsearchNeedsThePassword();
            servers.assertFilesArePrivate();
            servers.assertEveryTopicIsSynced();
        }
    }

    @Test
    void backup_restoresWhole_andIsRechecked() throws IOException {
        try (Installation target = new Installation()) {
            Files.delete(target.secretFile);
            CommandRun restore = CommandRun.licet(
                    "restore",
                    FIXTURE.resolve("licet.backup"),
                    "--backup-keys",
                    FIXTURE.resolve("licet.keys"),
                    "--data",
                    target.folder.resolve("all"),
                    "--secret-file",
                    target.secretFile,
                    "--prefix",
                    target.prefix,
                    "--partitions",
                    3,
                    "--kafka",
                    target.servers.kafka,
                    "--elasticsearch",
                    target.servers.elasticsearch);
            assertThat(restore.status()).as(restore.err()).isZero();

            assertUpgrades(new Api(target.start("all").url(), null, token));
            assertCommitted(LedgerCheck.installation(target));
        }
    }

    private void assertUpgrades(Api api) throws IOException {
        assertNothingIsLost(api);
        assertThat(comparable(byIdentity(api.get(RESULTS).ok()))).isEqualTo(comparable(oldResults));
        assertStatusAsksForRecheck(api);
        LedgerCheck.awaitComplete(api);
        for (String identity : oldResults.keySet()) {
            assertThat(LedgerCheck.file(
                                    api,
                                    api.get("/v1/ledger/proof?identity=" + identity)
                                            .text())
                            .out())
                    .contains("at an upgrade", "Nothing is wrong");
        }

        CommandRun recheck = licet(api, "recheck");

        assertThat(recheck.status()).as(recheck.err()).isZero();
        Api.eventually(() -> assertResultsFollowTodaysRules(api));
        assertFiltersFindWhatWasFilledIn(api);
        assertNothingIsLost(api);
        assertStoredVersionsStillDecide(api);
        Api.eventually(() -> {
            CommandRun status = licet(api, "status");
            assertThat(status.status()).as(status.out() + status.err()).isZero();
        });
        assertThat(api.get("/v1/status").ok().get("outdatedResults").asInt()).isZero();
    }

    private void assertCommitted(CommandRun verify) {
        assertThat(verify.out())
                .as(verify.err())
                .contains("committed only at an upgrade", "revised " + oldResults.size(), "Nothing is wrong");
    }

    /** The histories, the refused records, the audit trail, the tokens and the erasure are as the release left them. */
    private void assertNothingIsLost(Api api) throws IOException {
        for (Map.Entry<String, JsonNode> answer : release.get("answers").properties()) {
            if (!answer.getKey().equals(RESULTS)) {
                JsonNode now = api.get(answer.getKey()).ok();
                // A version's meaning is worked out as it is shown, which the release did not do.
                now.findParents("meaning").forEach(version -> ((ObjectNode) version).remove("meaning"));
                assertThat(now).as(answer.getKey()).isEqualTo(answer.getValue());
            }
        }
        assertThat(parse(api.get("/v1/consents").text()))
                .containsExactlyInAnyOrderElementsOf(parse(Files.readString(FIXTURE.resolve("consents.jsonl"))));
        assertThat(new Api(api.url(), null, release.get("revoked").asText())
                        .get("/v1/me")
                        .status())
                .isEqualTo(401);
        assertThat(api.post(
                                "/v1/consents",
                                Records.consent("gone", Records.T0, "news").toString())
                        .text())
                .contains("before its subject's erasure");
        assertThat(api.events("subject=gone")).isEmpty();
    }

    private void assertStatusAsksForRecheck(Api api) {
        Api.eventually(() -> assertThat(
                        api.get("/v1/status").json().path("outdatedResults").asInt())
                .isEqualTo(oldResults.size()));
        CommandRun status = licet(api, "status");
        assertThat(status.status()).isEqualTo(1);
        assertThat(status.out()).contains("licet recheck");
    }

    private void assertResultsFollowTodaysRules(Api api) {
        Map<String, JsonNode> results = byIdentity(api.get(RESULTS).ok());
        assertThat(results.keySet()).isEqualTo(oldResults.keySet());
        oldResults.forEach((identity, before) -> {
            JsonNode after = results.get(identity);
            String event = before.path("eventID").asText();
            String reason = before.get("reason").asText();
            assertThat(after.path("rules").asInt()).as(event).isGreaterThanOrEqualTo(2);
            assertThat(after.get("reason").asText()).as(event).isEqualTo(CHANGED.getOrDefault(event, reason));
            EVENT_FIELDS.stream()
                    .filter(before::has)
                    .forEach(field -> assertThat(after.get(field)).as(event).isEqualTo(before.get(field)));
            if (CHANGED.containsKey(event)) {
                assertThat(after.get("compliant").asBoolean()).as(event).isFalse();
                assertThat(after.at("/firstVerdict/reason").asText()).as(event).isEqualTo(reason);
                assertThat(after.at("/firstVerdict/checkedAt")).as(event).isEqualTo(before.get("checkedAt"));
            } else {
                assertThat(after.get("firstVerdict")).as(event).isEqualTo(before.get("firstVerdict"));
            }
        });
        assertThat(api.get("/v1/stats").ok().get("events").asInt()).isEqualTo(oldResults.size());
    }

    /** These two events name only their application, whose policy changed its recipient between them. */
    private static void assertFiltersFindWhatWasFilledIn(Api api) {
        Map.of(
                        "purpose=svpu:Delivery", List.of("bare-april", "bare-march"),
                        "recipient=svr:Delivery", List.of("bare-march"),
                        "recipient=svr:Unrelated", List.of("bare-april"))
                .forEach((filter, events) -> assertThat(api.events(filter))
                        .extracting(result -> result.get("eventID").asText())
                        .as(filter)
                        .isEqualTo(events));
    }

    /** Licet would now refuse the times of eli's and fay's consents, and read the third ID as 1001. */
    private static void assertStoredVersionsStillDecide(Api api) {
        for (String subject : List.of("eli", "fay", "1001.0")) {
            String event = """
                    {"userID": "%s", "data": "svd:Online", "processing": "svpr:Analyse", "purpose": "svpu:News",
                     "recipient": "svr:Ours", "storage": "svl:EU"}""".formatted(subject);
            assertThat(api.post("/v1/check", event).ok().get("reason").asText())
                    .as(subject)
                    .isEqualTo("permitted");
        }
    }

    private CommandRun licet(Api api, String command) {
        return CommandRun.with(Map.of("LICET_TOKEN", token), command, "--url", api.url());
    }

    /** Fails if two results have one identity. */
    private static Map<String, JsonNode> byIdentity(JsonNode page) {
        return page.get("items")
                .valueStream()
                .collect(Collectors.toMap(result -> result.get("identity").asText(), result -> result));
    }

    /** The words of an explanation are not stored, and each release may choose better ones. */
    private static Map<String, JsonNode> comparable(Map<String, JsonNode> results) {
        return results.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, entry -> {
            ObjectNode copy = entry.getValue().deepCopy();
            copy.withObjectProperty("explanation").remove("text");
            return copy;
        }));
    }

    private static List<JsonNode> parse(String lines) {
        return lines.lines().map(line -> Json.parseOwn(line.getBytes(UTF_8))).toList();
    }
}
