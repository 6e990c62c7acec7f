package licet.system.operations;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static licet.system.harness.Records.reasons;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import licet.launcher.Main;
import licet.launcher.serve.Platform;
import licet.launcher.serve.ServeOptions;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import licet.runtime.auth.Secret;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Elastic;
import licet.system.harness.Installation;
import licet.system.harness.LedgerCheck;
import licet.system.harness.RandomHistory;
import licet.system.harness.Records;
import licet.system.harness.Servers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

public class BackupIT {
    private static final String VOCABULARY = """
            @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
            <https://example.org/Coaching> rdfs:subClassOf <http://www.specialprivacy.eu/vocabs/purposes#Health> .
            """;
    private static final String FRONT = "log-ingest,consent-store";

    @Test
    void restore_intoAnotherSize_givesTheSameAnswers_butNoneOfAnErasedSubject(@TempDir Path folder) throws IOException {
        Path archive = folder.resolve("first.backup");
        Path keys = folder.resolve("licet.keys");
        Path vocabulary = Files.writeString(folder.resolve("own.ttl"), VOCABULARY);
        RandomHistory history = RandomHistory.random(3, "s", 12, 300);
        try (Installation source = new Installation();
                Installation copy = new Installation();
                Installation later = new Installation()) {
            Api api = source.start("all", "--partitions", 2, "--vocabulary", vocabulary);
            // Consents after events, so that results have revisions.
            api.post("/v1/events", history.events()).ok();
            api.post(
                            "/v1/events",
                            event("own", "ana", T0 + 1, "https://example.org/Coaching")
                                    .toString())
                    .ok();
            api.awaitSettled(301);
            api.post("/v1/applications", history.applications()).ok();
            api.post("/v1/consents", history.consents()).ok();
            api.post("/v1/consents", consent("ana", T0, "health").toString()).ok();
            api.post("/v1/consents", consent("gone", T0, "health").toString()).ok();
            api.delete("/v1/subjects/gone").ok();
            source.topics.send("application-logs", 0, "k", "{\"userID\": \"ana\", \"also\": s1 broken".getBytes(UTF_8));
            source.topics.send(
                    "application-logs", 0, "k", "{\"userID\": \"s2\", \"timestamp\": \"soon\"}".getBytes(UTF_8));
            Api revoked = api.as(Role.CONTROLLER, "former");
            api.post(
                            "/v1/revocations",
                            Json.object().put("token", revoked.token()).toString())
                    .ok();
            api.awaitSettled(301);
            Api.eventually(() -> assertThat(total(api, "/v1/rejected")).isEqualTo(2));
            Map<String, JsonNode> answers = answers(api);
            assertThat(api.events("revised=true")).isNotEmpty();
            String proven = "/v1/ledger/proof?identity="
                    + api.events("revised=true").get(0).get("identity").asText();
            JsonNode proof = api.get(proven).ok();
            Path checkpoint = Files.writeString(
                    folder.resolve("checkpoint"), proof.get("checkpoint").asText());
            String audit = "/v1/audit?limit=1000&to=" + (System.currentTimeMillis() + 1);
            Api.eventually(() -> assertThat(total(api, audit))
                    .isEqualTo(source.topics.read("licet-audit").size()));
            JsonNode trail = api.get(audit).ok();

            awaitCommits(source);
            CommandRun backup = run(source, "backup", archive, "--backup-keys", keys);
            assertThat(backup.out()).as(backup.err()).contains("results 301, events to judge 0, refused records 2");
            assertThat(new String(Files.readAllBytes(archive), ISO_8859_1))
                    .doesNotContain(
                            "userID", "Health", Secret.read(source.secretFile).pseudonym("ana"));
            assertThat(run(source, "restore", archive, "--backup-keys", keys).err())
                    .contains("not empty");

            Api restored = restore(copy, source, archive, keys, "--partitions", 3, "--shards", 2);
            assertThat(answers(restored)).isEqualTo(answers);
            LedgerCheck.assertSound(copy, restored, "--checkpoint", checkpoint);
            assertThat(LedgerCheck.file(restored, proof.toString()).status()).isZero();
            assertThat(restored.get(proven).ok().at("/steps/0")).isEqualTo(proof.at("/steps/0"));
            assertThat(restored.get(audit).ok()).isEqualTo(trail);
            assertThat(new Api(restored.url(), null, revoked.token())
                            .get("/v1/me")
                            .status())
                    .isEqualTo(401);
            assertThat(restored.post(
                                    "/v1/consents",
                                    consent("gone", T0, "health").toString())
                            .text())
                    .contains("before its subject's erasure");
            assertThat(copy.topics.read("licet-rechecks")).isEmpty();
            assertLivesOn(copy, restored, history, folder);

            // The restored installation has the keys, so an erasure there reaches the first backup.
            Path staleKeys = Files.copy(keys, folder.resolve("stale.keys"));
            assertThat(restored.delete("/v1/subjects/ana").ok().get("remaining").toString())
                    .contains("backups");
            restored.post("/v1/events", event("returned", "ana", null, "health").toString())
                    .ok();
            restored.awaitSettled(301);
            awaitCommits(copy);
            Path second = folder.resolve("second.backup");
            assertThat(run(copy, "backup", second, "--backup-keys", keys).out()).contains("Wrote " + second);
            assertThat(CommandRun.licet("restore", second, "--backup-keys", staleKeys, "--dry-run")
                            .err())
                    .contains("was written before");
            assertThat(CommandRun.licet("restore", second, "--backup-keys", keys, "--dry-run")
                            .out())
                    .contains("results 301");
            assertThat(run(source, "backup", "--backup-keys", keys).err()).contains("that this installation lacks");

            Api without = restore(later, source, archive, keys, "--partitions", 1);
            assertThat(without.events(""))
                    .containsExactlyElementsOf(answers.get("/v1/events?limit=1000")
                            .get("items")
                            .valueStream()
                            .filter(result -> !result.get("userID").asText().equals("ana"))
                            .toList());
            assertThat(total(without, "/v1/subjects/ana/consent/history")).isZero();
            assertThat(without.get("/v1/rejected").text()).contains("s2").doesNotContain("ana");
            assertThat(without.post("/v1/consents", consent("ana", T0, "health").toString())
                            .text())
                    .contains("before its subject's erasure");
        }
    }

    @Test
    void backup_holdsWhatWasAcknowledgedButNotYetJudgedIndexedOrRepaired(@TempDir Path folder) throws IOException {
        Path archive = folder.resolve("licet.backup");
        Path keys = folder.resolve("licet.keys");
        try (Installation source = new Installation();
                Installation copy = new Installation()) {
            Api front = source.start("front", "--partitions", 2, "--services", FRONT);
            source.start("checker", "--services", "compliance-checker");
            front.post("/v1/events", event("unindexed", "ana", T0 + 1, "health").toString())
                    .ok();
            Api.eventually(() -> assertThat(source.topics.lag("licet-compliance-checker", "policy-log"))
                    .isZero());
            source.stop("checker");
            front.post("/v1/consents", consent("ana", T0, "health").toString()).ok();
            front.post("/v1/events", event("unjudged", "ana", T0 + 2, "news").toString())
                    .ok();
            source.topics.send(
                    "application-logs",
                    "k",
                    event("public", "ana", T0 + 3, "health").toString());
            source.topics.send("application-logs", "k", "not JSON");
            source.topics.send(
                    "policy-log", "bo", event("untimed", "bo", null, "health").toString());
            source.topics.send("policy-log", "bo", "{");
            long received = source.topics.read("policy-log").stream()
                    .filter(record -> new String(record.value(), UTF_8).contains("untimed"))
                    .findFirst()
                    .orElseThrow()
                    .timestamp();

            CommandRun backup = run(source, "backup", archive, "--backup-keys", keys);
            assertThat(backup.out())
                    .as(backup.err())
                    .contains("consent log 1, results 1, events to judge 3, refused records 2");
            copy.start("early", "--partitions", 3, "--services", "log-ingest");
            assertThat(run(copy, "restore", archive, "--backup-keys", keys).err())
                    .contains("another installation's secret");
            Files.copy(source.secretFile, copy.secretFile, StandardCopyOption.REPLACE_EXISTING);
            assertThat(run(copy, "restore", archive, "--backup-keys", keys).err())
                    .contains("Licet is running there");
            copy.stop("early");

            // An index that takes no writes stops the first attempt halfway.
            Elastic elastic = new Elastic(copy);
            elastic.send("PUT", "licet-versions-v1-all", "{\"settings\": {\"blocks.write\": true}}");
            assertThat(run(copy, "restore", archive, "--backup-keys", keys).err())
                    .contains("did not store a document");
            assertThatThrownBy(() -> copy.start("early", "--services", "log-ingest"))
                    .hasMessageContaining("restore into this installation has not finished");
            elastic.send("DELETE", "licet-versions-v1-all", "");

            Api restored = restore(copy, source, archive, keys);
            restored.awaitSettled(4);
            assertThat(reasons(restored.events("")))
                    .isEqualTo(Map.of(
                            "unindexed",
                            "permitted",
                            "unjudged",
                            "not-covered",
                            "public",
                            "permitted",
                            "untimed",
                            "no-consent"));
            assertThat(restored.events("revised=true"))
                    .singleElement()
                    .satisfies(result -> assertThat(
                                    result.at("/firstVerdict/reason").asText())
                            .isEqualTo("no-consent"));
            assertThat(restored.events("subject=bo").get(0).get("timestamp").asLong())
                    .isEqualTo(received);
            assertThat(restored.events("subject=ana"))
                    .extracting(result -> result.get("sender").asText())
                    .containsExactlyInAnyOrder("admin", "admin", "topic:" + source.prefix + "application-logs");
            assertThat(total(restored, "/v1/rejected")).isEqualTo(2);
            assertThat(total(restored, "/v1/subjects/ana/consent/history")).isEqualTo(1);
        }
    }

    @Test
    void restore_ofFormatOne_intoANewDataFolder(@TempDir Path folder) throws IOException {
        Path data = folder.resolve("data");
        List<Object> place =
                List.of("--data", data, "--prefix", "format1-", "--elasticsearch", Servers.shared().elasticsearch);
        CommandRun run = CommandRun.licet(Stream.concat(
                        Stream.of(
                                "restore",
                                BackupArchiveTest.ARCHIVE,
                                "--backup-keys",
                                BackupArchiveTest.KEYS,
                                "--partitions",
                                1),
                        place.stream())
                .toArray());
        assertThat(run.out())
                .as(run.err())
                .contains("licet serve --data " + data + " --vocabulary " + data.resolve("vocabulary"));

        ServeOptions options = new ServeOptions();
        Main.configure(new CommandLine(options))
                .parseArgs(Stream.concat(
                                Stream.of("--port", 0, "--kafka-port", 0, "--vocabulary", data.resolve("vocabulary")),
                                place.stream())
                        .map(Object::toString)
                        .toArray(String[]::new));
        try (Platform platform = new Platform(options)) {
            Platform.Access access = platform.start();
            Api api = new Api(access.url(), access.tokens());
            api.awaitSettled(3);
            assertThat(reasons(api.events("")))
                    .isEqualTo(Map.of("revised", "permitted", "unrepaired", "withdrawn", "unjudged", "permitted"));
            assertThat(total(api, "/v1/subjects/bo/consent/history")).isEqualTo(2);
            assertThat(total(api, "/v1/subjects/erased/consent/history")).isZero();
            assertThat(api.get("/v1/applications/coach/policy").text()).contains("contract");
            assertThat(total(api, "/v1/rejected")).isEqualTo(1);
            assertThat(total(api, "/v1/audit?to=" + BackupArchiveTest.MADE_BY)).isPositive();
        }
    }

    /** A policy for an application finds its results by their new partitions, and a refusal reuses an old offset. */
    private static void assertLivesOn(Installation copy, Api api, RandomHistory history, Path folder)
            throws IOException {
        ObjectNode policy = Json.object().put("process", "sapp2").put("timestamp", T0);
        policy.putArray("simplePolicies").add(Records.policy("svpu:News").put("legalBasis", "contract"));
        history.applications().add(policy.toString());
        api.post("/v1/applications", policy.toString()).ok();
        api.post("/v1/events", history.events()).ok();
        copy.topics.send("application-logs", 0, "k", "new".getBytes(UTF_8));
        Api.eventually(() -> assertThat(total(api, "/v1/rejected")).isEqualTo(3));
        api.awaitSettled(301);
        assertThat(reasons(api.events(""))).containsAllEntriesOf(reasons(history.expected(folder)));
    }

    private static Map<String, JsonNode> answers(Api api) {
        Map<String, JsonNode> answers = new TreeMap<>();
        String vocabulary = api.events("subject=ana").get(0).get("vocabulary").asText();
        Stream.of(
                        "/v1/events?limit=1000",
                        "/v1/events?purpose=svpu:Health",
                        "/v1/stats",
                        "/v1/subjects/s1/stats",
                        "/v1/subjects/s1/events",
                        "/v1/subjects/s1/consent/history",
                        "/v1/subjects/ana/consent/history",
                        "/v1/applications/sapp0/policy/history",
                        "/v1/rejected")
                .forEach(path -> answers.put(path, api.get(path).ok()));
        ((ObjectNode) answers.get("/v1/stats")).remove("pendingRechecks");
        ((ObjectNode) answers.get("/v1/subjects/s1/stats")).remove("pendingRechecks");
        answers.put(
                "check",
                api.post(
                                "/v1/check",
                                event("e", "ana", T0 + 5, "https://example.org/Coaching")
                                        .toString())
                        .ok()
                        .<ObjectNode>deepCopy()
                        .without("checkedAt"));
        answers.put(
                "vocabulary",
                Json.object()
                        .put("zip", api.get("/v1/vocabularies/" + vocabulary).text()));
        return answers;
    }

    /** Starts it with the secret and the vocabulary that the restore wrote. */
    public static Api restore(Installation target, Installation source, Path archive, Path keys, Object... size)
            throws IOException {
        Files.delete(target.secretFile);
        CommandRun run = run(
                target,
                "restore",
                Stream.concat(Stream.of(archive, "--backup-keys", keys), Stream.of(size))
                        .toArray());
        assertThat(run.status()).as(run.err()).isZero();
        Object[] vocabulary = run.out().contains("--vocabulary")
                ? new Object[] {"--vocabulary", target.folder.resolve("command/vocabulary")}
                : new Object[0];
        Api restored = new Api(target.start("all", vocabulary).url(), source.tokens);
        LedgerCheck.assertSound(target, restored);
        return restored;
    }

    /** A command on an installation's servers. */
    public static CommandRun run(Installation licet, String command, Object... more) {
        List<String> words = new ArrayList<>(licet.arguments("command", more));
        int port = words.indexOf("--port");
        words.subList(port, port + 2).clear();
        words.add(0, command);
        return CommandRun.licet(words.toArray());
    }

    /** Until then a backup may hold a record twice, and its counts are not exact. */
    private static void awaitCommits(Installation licet) {
        Api.eventually(() -> assertThat(licet.topics.lag("licet-compliance-checker", "policy-log")
                        + licet.topics.lag("licet-indexer", "checked-application-logs")
                        + licet.topics.lag("licet-indexer", "rejected"))
                .isZero());
    }

    private static int total(Api api, String path) {
        return api.get(path).ok().get("total").asInt();
    }
}
