package licet.system.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.policy.verdict.Judge;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.LedgerCheck;
import licet.system.harness.LicetProcess;
import licet.system.harness.Records;
import licet.system.harness.WebhookReceiver;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What each earlier release stored opens whole, and one command judges its results by today's rules. The releases made
 * their fixtures themselves, through {@code src/test/upgrade/make-fixture}, from the records beside that script.
 */
@ParameterizedClass
@EnumSource
class UpgradeIT {
    private static final String RESULTS = "/v1/events?limit=1000";

    /** An earlier release, with what it is expected to have stored. */
    enum Release {
        /** It took records that Licet now refuses: the times of eli's and fay's consents, and the ID 1001.0. */
        FIRST(
                "7342b89",
                Map.of("special-data", "not-covered", "marketing", "objected"),
                Map.of("eli", "permitted", "fay", "permitted", "1001.0", "permitted", "cy", "withdrawn")),
        SECOND(
                "6fc4127",
                Map.of("interest-after-withdraws", "withdrawn"),
                Map.of(
                        "imported", "permitted",
                        "held", "permitted",
                        "cy", "withdrawn",
                        "ida", "withdrawn",
                        "leaver", "withdrawn",
                        "objector", "objected",
                        "restricted", "restricted")),
        THIRD(
                "1b2dd23",
                Map.of(),
                Map.of(
                        "nia",
                        "permitted",
                        "NIA@example.org",
                        "permitted",
                        "tablet",
                        "no-consent",
                        "old-cookie",
                        "no-consent",
                        "held",
                        "permitted",
                        "leaver",
                        "withdrawn",
                        "objector",
                        "objected",
                        "restricted",
                        "restricted"));

        final String commit;

        /** The reasons that today's rules change, by the event's ID. The release gave each {@code other-basis}. */
        final ImmutableMap<String, String> changed;

        /** The reason that a check for news gets now, by subject. */
        final ImmutableMap<String, String> checks;

        Release(String commit, Map<String, String> changed, Map<String, String> checks) {
            this.commit = commit;
            this.changed = ImmutableMap.copyOf(changed);
            this.checks = ImmutableMap.copyOf(checks);
        }
    }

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

    private final Release release;
    private final Path fixture;

    /** The release's answers to some requests, and what a user would have kept, such as tokens and a cursor. */
    private final JsonNode kept;

    private final String token;
    private final Map<String, JsonNode> oldResults;

    UpgradeIT(Release release) throws IOException {
        this.release = release;
        fixture = LicetProcess.ROOT.resolve("system-tests/src/test/resources/upgrade/" + release.commit);
        kept = Json.parseOwn(Files.readAllBytes(fixture.resolve("answers.json")));
        token = kept.get("token").asText();
        oldResults = byIdentity(kept.get("answers").get(RESULTS));
    }

    @Test
    void dataFolder_opensWhole_andIsRechecked(@TempDir Path folder) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(fixture.resolve("licet-data.zip"));
                Stream<Path> files = Files.walk(zip.getPath("licet-data"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.toString()));
            }
        }
        // The zip has no permissions. These are the ones with which the release wrote its secret.
        Files.setPosixFilePermissions(
                folder.resolve("licet-data/licet.secret"), PosixFilePermissions.fromString("rw-------"));

        try (WebhookReceiver receiver = release == Release.FIRST ? null : new WebhookReceiver(kept.get("webhook"));
                LicetProcess serve =
                        new LicetProcess(folder, "serve", List.of("--port", 0, "--webhook-allow", "127.0.0.1/32"))) {
            Api api = new Api(serve.awaitReady(), null, token);
            if (receiver != null) {
                assertNotificationsGoOn(api, receiver);
            }
            assertUpgrades(
                    api,
                    options -> CommandRun.licet(ArrayUtils.addAll(
                            new Object[] {"ledger", "verify", "--data", folder.resolve("licet-data")}, options)));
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
                    fixture.resolve("licet.backup"),
                    "--backup-keys",
                    fixture.resolve("licet.keys"),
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

            Api api = new Api(target.start("all").url(), null, token);
            if (release != Release.FIRST) {
                assertNotificationsStartAfresh(api);
            }
            assertUpgrades(api, options -> LedgerCheck.installation(target, options));
        }
    }

    /** {@code verifyLedger} runs {@code licet ledger verify} on the installation, with further options. */
    private void assertUpgrades(Api api, Function<Object[], CommandRun> verifyLedger) throws IOException {
        assertNothingIsLost(api);
        assertThat(comparable(byIdentity(api.get(RESULTS).ok()))).isEqualTo(comparable(oldResults));
        assertStatusAsksForRecheck(api);
        LedgerCheck.awaitComplete(api);
        for (String identity : oldResults.keySet()) {
            String proven = assertProven(
                    api, api.get("/v1/ledger/proof?identity=" + identity).text());
            assertThat(proven.contains("at an upgrade")).isEqualTo(release == Release.FIRST);
        }

        CommandRun recheck = licet(api, "recheck");

        assertThat(recheck.status()).as(recheck.err()).isZero();
        Api.eventually(() -> assertResultsFollowTodaysRules(api));
        assertFiltersFindWhatWasFilledIn(api);
        assertNothingIsLost(api);
        assertStoredVersionsStillDecide(api);
        if (release == Release.THIRD) {
            assertPeopleAndTheirRequestsAreKept(api);
        }
        Api.eventually(() -> {
            CommandRun status = licet(api, "status");
            assertThat(status.status()).as(status.out() + status.err()).isZero();
        });
        assertThat(api.get("/v1/status").ok().get("outdatedResults").asInt()).isZero();

        if (release == Release.FIRST) {
            assertThat(verifyLedger.apply(new Object[0]).out())
                    .contains("committed only at an upgrade", "revised " + oldResults.size(), "Nothing is wrong");
        } else {
            assertKeptProofsHold(api);
            assertLiftingTheHoldErases(api);
            CommandRun verify = verifyLedger.apply(new Object[] {"--checkpoint", fixture.resolve("checkpoint.txt")});
            assertThat(verify.out()).as(verify.err()).contains("Nothing is wrong");
        }
    }

    /** The receiver and the cursor both stood just before one withdrawal. */
    private void assertNotificationsGoOn(Api api, WebhookReceiver receiver) {
        JsonNode page =
                api.get("/v1/changes?cursor=" + kept.get("cursor").asText()).ok();
        List<JsonNode> changes = page.get("items")
                .valueStream()
                .filter(change -> change.get("data").has("userID"))
                .toList();
        assertThat(changes)
                .extracting(change -> change.get("type").asText() + " "
                        + change.at("/data/userID").asText())
                .containsExactly("consent.withdrawn leaver");
        Api.eventually(() -> assertThat(receiver.taken)
                .extracting(change -> change.at("/data/changeID"))
                .containsOnly(changes.get(0).at("/data/changeID")));
    }

    private void assertNotificationsStartAfresh(Api api) {
        assertThat(api.get("/v1/changes?cursor=" + kept.get("cursor").asText()).status())
                .isEqualTo(410);
        Api.eventually(() -> {
            JsonNode webhook = api.get("/v1/webhooks").ok().at("/items/0");
            assertThat(webhook.get("id")).isEqualTo(kept.at("/webhook/id"));
            assertThat(webhook.get("state").asText()).isEqualTo("stopped");
        });
    }

    private static void assertPeopleAndTheirRequestsAreKept(Api api) {
        assertThat(api.post("/v1/audience", """
        {"data": "svd:Online", "processing": "svpr:Analyse", "purpose": "svpu:News", "recipient": "svr:Ours", "storage": "svl:EU"}""").text()).containsOnlyOnce("nia@example.org");
        JsonNode request = api.get("/v1/requests?subject=nia").ok().at("/items/0");
        assertThat(Stream.of("/type", "/state", "/note", "/overdue")
                        .map(member -> request.at(member).asText()))
                .containsExactly("rectification", "open", "A new surname", "true");
        assertThat(request.get("tasks").findValuesAsText("application")).contains("shop");
    }

    private void assertKeptProofsHold(Api api) throws IOException {
        assertThat(api.get("/v1/ledger/key").text().strip())
                .isEqualTo(kept.get("ledgerKey").asText());
        assertProven(api, Files.readString(fixture.resolve("copy.json")));
        assertProven(api, kept.get("erasure").toString());
    }

    private static String assertProven(Api api, String file) throws IOException {
        CommandRun verify = LedgerCheck.file(api, file);
        assertThat(verify.out()).as(verify.err()).contains("Nothing is wrong");
        return verify.out();
    }

    private static void assertLiftingTheHoldErases(Api api) {
        assertThat(api.delete("/v1/subjects/waiting/hold")
                        .ok()
                        .at("/erasure/userID")
                        .asText())
                .isEqualTo("waiting");
        assertThat(api.get("/v1/subjects/waiting/consent/history").ok().get("items"))
                .isEmpty();
        assertThat(api.events("subject=waiting")).isEmpty();
        assertThat(api.delete("/v1/subjects/held").status()).isEqualTo(202);
    }

    /** Histories, holds, notes, refused records, the audit trail, tokens and erasures are as the release left them. */
    private void assertNothingIsLost(Api api) throws IOException {
        for (Map.Entry<String, JsonNode> answer : kept.get("answers").properties()) {
            if (!answer.getKey().equals(RESULTS)) {
                // A reply may have gained members.
                ObjectNode now = (ObjectNode) api.get(answer.getKey()).ok();
                assertThat(withoutWording(now.retain(answer.getValue()
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .toList())))
                        .as(answer.getKey())
                        .isEqualTo(withoutWording(answer.getValue()));
            }
        }
        assertThat(parse(api.get("/v1/consents").text()))
                .containsExactlyInAnyOrderElementsOf(parse(Files.readString(fixture.resolve("consents.jsonl"))));
        assertThat(new Api(api.url(), null, kept.get("revoked").asText())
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
        long outdated = oldResults.values().stream()
                .filter(result -> result.path("rules").asInt() < Judge.RULES)
                .count();
        Api.eventually(() -> assertThat(
                        api.get("/v1/status").json().path("outdatedResults").asLong(-1))
                .isEqualTo(outdated));
        if (outdated > 0) {
            CommandRun status = licet(api, "status");
            assertThat(status.status()).isEqualTo(1);
            assertThat(status.out()).contains("licet recheck");
        }
    }

    private void assertResultsFollowTodaysRules(Api api) {
        Map<String, JsonNode> results = byIdentity(api.get(RESULTS).ok());
        assertThat(results.keySet()).isEqualTo(oldResults.keySet());
        oldResults.forEach((identity, before) -> {
            JsonNode after = results.get(identity);
            String event = before.path("eventID").asText();
            String reason = before.get("reason").asText();
            assertThat(after.path("rules").asInt()).as(event).isEqualTo(Judge.RULES);
            assertThat(after.get("reason").asText()).as(event).isEqualTo(release.changed.getOrDefault(event, reason));
            EVENT_FIELDS.stream()
                    .filter(before::has)
                    .forEach(field -> assertThat(after.get(field)).as(event).isEqualTo(before.get(field)));
            if (release.changed.containsKey(event)) {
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

    private void assertStoredVersionsStillDecide(Api api) {
        release.checks.forEach((subject, reason) -> {
            String event = """
                    {"userID": "%s", "data": "svd:Online", "processing": "svpr:Analyse", "purpose": "svpu:News",
                     "recipient": "svr:Ours", "storage": "svl:EU"}""".formatted(subject);
            assertThat(api.post("/v1/check", event).ok().get("reason").asText())
                    .as(subject)
                    .isEqualTo(reason);
        });
    }

    /** A version's meaning and a case's description are worked out as they are shown, in each release's own words. */
    private static JsonNode withoutWording(JsonNode answer) {
        ObjectNode copy = answer.deepCopy();
        copy.findParents("meaning").forEach(version -> ((ObjectNode) version).remove("meaning"));
        copy.path("notes").forEach(note -> ((ObjectNode) note).remove("id"));
        return copy.without(List.of("title", "remedy"));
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
