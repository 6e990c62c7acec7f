package licet.system.connections;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.benchmarks.harness.ConnectWorker;
import licet.client.LicetClient;
import licet.client.RightsTask;
import licet.client.TaskAnswer;
import licet.client.Verdict;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import licet.runtime.failure.Unavailable;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import licet.system.harness.LicetProcess;
import licet.system.harness.Records;
import licet.system.harness.Tool;
import licet.system.harness.WebhookReceiver;
import org.apache.commons.io.function.Uncheck;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The client, the transformation, the filter and plans, on one installation. Each test has applications and people of its own. */
@Timeout(300)
class DecisionsIT {
    private static Installation licet;
    private static Api admin;

    @BeforeAll
    static void start() throws IOException {
        licet = new Installation();
        admin = licet.start("all", "--partitions=2", "--webhook-allow=127.0.0.1/32");
    }

    @AfterAll
    static void stop() {
        licet.close();
    }

    private static Api register(String application, ObjectNode policy) {
        admin.put("/v1/applications/" + application + "/policy", "{\"simplePolicies\": [" + policy + "]}")
                .ok();
        return admin.as(Role.APPLICATION, application);
    }

    private static void write(String... records) {
        assertThat(admin.post(
                                "/v1/consents",
                                Stream.of(records)
                                        .map(record -> record.replace('\'', '"'))
                                        .toList())
                        .ok()
                        .path("rejected"))
                .isEmpty();
    }

    private static JsonNode check(Api api, String query, String event) {
        return api.post("/v1/check" + query, event.replace('\'', '"')).ok();
    }

    @Test
    void check_saysHowLongItIsValid_andAWaitingReaderHearsOfTheExpiry() {
        Api api = register("timer", policy("arts"));
        long day = System.currentTimeMillis() + 86_400_000;
        write(
                consent("t-ana", T0, "arts").put("expires", day).toString(),
                consent("t-ana", T0, "health")
                        .put("consentID", "h")
                        .put("expires", day - 5)
                        .toString(),
                consent("t-bo", T0, "arts").toString());
        assertThat(check(api, "", "{'userID': 't-ana', 'process': 'timer'}")
                        .path("validUntil")
                        .asLong())
                .isEqualTo(day);
        assertThat(check(api, "", "{'userID': 't-bo', 'process': 'timer'}").has("validUntil"))
                .isFalse();
        assertThat(check(
                                api,
                                "?brief=true",
                                "[{'userID': 't-ana', 'process': 'timer', 'data': 'online'}, {'userID': 't-ana', 'process': 'timer', 'purpose': 'health'}]")
                        .findValuesAsText("cacheable"))
                .containsExactly("true", "false");

        JsonNode page = api.get("/v1/changes?cursor=now&wait=0").ok();
        assertThat(page.path("current").asBoolean()).isTrue();
        write(consent("t-cy", null, "arts")
                .put("expires", System.currentTimeMillis() + 2_000)
                .toString());
        List<String> heard = new ArrayList<>();
        while (!heard.contains("consent.expired [\"t-cy\"]")) {
            page = api.get("/v1/changes?wait=25&cursor=" + page.path("next").asText())
                    .ok();
            assertThat(page.path("items")).isNotEmpty();
            page.path("items").forEach(item -> heard.add(item.path("type").asText() + " " + item.at("/data/userIDs")));
        }
        assertThat(heard).contains("consent.granted [\"t-cy\"]");
        assertThat(api.get("/v1/changes?wait=26").problem(400)).contains("from 0 to 25");
    }

    @Test
    void filter_agreesWithACheck_forEverybody(@TempDir Path folder) throws IOException {
        register("by-consent", policy("gaming"));
        register("by-interest", policy("gaming").put("data", "online").put("legalBasis", "legitimate-interest"));
        List<String> people = Stream.of(
                        "granted",
                        "twin",
                        "other",
                        "expired",
                        "withdrawn",
                        "objected",
                        "restricted",
                        "erased",
                        "unseen",
                        "linked",
                        "Case@example.org",
                        "é, \"x\"",
                        "granted")
                .map(name -> "f-" + name)
                .toList();
        Stream.of("granted", "twin", "withdrawn", "objected", "restricted", "erased")
                .forEach(name -> write(consent("f-" + name, T0, "gaming").toString()));
        write(
                consent("f-other", T0, "health").toString(),
                consent("f-expired", T0, "gaming").put("expires", T0 + 1).toString(),
                "{'userID': 'f-withdrawn', 'withdraws': [{'purpose': 'gaming'}]}",
                "{'userID': 'f-objected', 'consentID': 'o', 'objections': [{'purpose': 'gaming'}]}");
        write("{'userID': 'f-twin', 'links': ['f-linked', 'f-case@example.org']}");
        admin.put("/v1/subjects/f-restricted/restriction", "{}").ok();
        admin.delete("/v1/subjects/f-erased").ok();
        Function<String, String> row = id -> "\"\",\"" + id.replace("\"", "\"\"") + "\"\n";
        Path table = Files.writeString(
                folder.resolve("people.csv"),
                "note,Email\n" + people.stream().map(row).collect(Collectors.joining()) + "nobody,\n");

        for (String application : List.of("by-consent", "by-interest")) {
            Api api = admin.as(Role.APPLICATION, application);
            List<String> permitted = people.stream()
                    .filter(id -> api.post(
                                    "/v1/check",
                                    Json.object()
                                            .put("userID", id)
                                            .put("process", application)
                                            .toString())
                            .ok()
                            .path("compliant")
                            .asBoolean())
                    .toList();
            assertThat(permitted).hasSize(application.equals("by-consent") ? 5 : 9);
            assertThat(api.send(
                                    "POST",
                                    "/v1/filter?process=" + application,
                                    String.join("\r\n", people).getBytes(UTF_8),
                                    "Content-Type",
                                    "text/plain")
                            .text()
                            .lines())
                    .isEqualTo(permitted);
            CommandRun run = CommandRun.licet(
                    "filter",
                    "--process",
                    application,
                    "--column",
                    "userID=email",
                    "--url",
                    api.url(),
                    "--token",
                    api.token(),
                    table);
            assertThat(run.out())
                    .as(run.err())
                    .isEqualTo("note,Email\n" + permitted.stream().map(row).collect(Collectors.joining()));
            assertThat(run.err()).contains(permitted.size() + " of 13 permitted; 1 without an ID");
            assertThat(run.status()).isZero();
        }
        assertThat(admin.send("POST", "/v1/filter?process=by-consent", "ana\nb\to".getBytes(UTF_8))
                        .problem(400))
                .contains("line 2");
        assertThat(admin.send("POST", "/v1/filter?process=typo", "ana".getBytes(UTF_8))
                        .problem(400))
                .contains("no policy in force");
        assertThat(admin.as(Role.APPLICATION, "by-consent")
                        .send("POST", "/v1/filter?process=by-interest", new byte[0])
                        .problem(400))
                .contains("this token is for");
    }

    @Test
    void filter_ofSeveralBatches_keepsTheOrder(@TempDir Path folder) throws IOException {
        register("batches", policy("telemarketing"));
        write(IntStream.range(0, 3)
                .mapToObj(i -> consent("b-" + i, T0, "telemarketing").toString())
                .toArray(String[]::new));
        Path table = Files.write(
                folder.resolve("rows.csv"),
                Stream.concat(
                                Stream.of("userID,row"),
                                IntStream.range(0, 350_000).mapToObj(i -> "b-" + i % 7 + "," + i))
                        .toList());

        CommandRun run = run(Role.CONTROLLER, "filter", "--process", "batches", table);

        assertThat(run.out().lines().skip(1).toList())
                .as(run.err())
                .isEqualTo(IntStream.range(0, 350_000)
                        .filter(i -> i % 7 < 3)
                        .mapToObj(i -> "b-" + i % 7 + "," + i)
                        .toList());
        assertThat(run.err()).contains("150000 of 350000 permitted");
    }

    @Test
    void filter_thatIsCutOff_saysSo_andWritesNoFile(@TempDir Path folder) throws IOException {
        com.sun.net.httpserver.HttpServer broken =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        broken.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders()
                    .putAll(Map.of("Licet-Checked", List.of("2"), "Licet-Permitted", List.of("2")));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("ana\n".getBytes(UTF_8));
            exchange.close();
        });
        broken.start();
        try {
            CommandRun run = CommandRun.licet(
                    "filter",
                    "--process",
                    "mailer",
                    "--url",
                    "http://127.0.0.1:" + broken.getAddress().getPort(),
                    "--token",
                    "t",
                    "--output",
                    folder.resolve("out"),
                    Files.writeString(folder.resolve("ids"), "ana\nbo\n"));
            assertThat(run.status()).isOne();
            assertThat(run.err()).contains("was cut off");
            assertThat(folder.resolve("out")).doesNotExist();
        } finally {
            broken.stop(0);
        }
    }

    @Test
    void plan_stopsWhatMattersAndNamesNobody_andASecondApplyChangesNothing(@TempDir Path folder) throws IOException {
        write(consent("p-zelda", T0, "charity").toString());
        Path file = Files.createDirectories(folder.resolve("applications")).resolve("appeals.json");
        ObjectNode policy =
                policy("charity").put("data", "online").put("recipient", "ours").put("storage", "eu");
        Files.writeString(file, "{\"owner\": \"Sales\", \"simplePolicies\": [" + policy + "]}");
        CommandRun first = run(Role.PLANNER, "plan", folder);
        assertThat(first.out())
                .as(first.err())
                .contains("application appeals\n  + ", "+ owner: \"Sales\"", "0 lost, 1 gained", "1 to change");
        assertThat(first.status()).isZero();
        assertThat(run(Role.PLANNER, "apply", folder).err()).contains("403");
        assertThat(run(Role.CONTROLLER, "apply", folder).out()).contains("Applied the application appeals.");
        assertThat(run(Role.CONTROLLER, "apply", folder).out())
                .contains("No changes.")
                .doesNotContain("Applied");

        Files.writeString(
                file,
                "{\"simplePolicies\": ["
                        + policy.put("legalBasis", "legitimate-interest")
                                .put("recipient", "unrelated")
                                .put("storage", "othercountries")
                                .put("purpose", "chairty")
                        + "]}");
        CommandRun stopped = run(Role.PLANNER, "plan", folder);
        assertThat(stopped.out())
                .contains(
                        "STOP widening",
                        "in its purpose, recipient, storage",
                        "STOP basis",
                        "on legitimate interest",
                        "STOP unknown-term",
                        "STOP third-country")
                .doesNotContain("zelda", "owner");
        assertThat(stopped.status()).isOne();
        assertThat(admin.as(Role.PLANNER, "ci")
                        .post("/v1/plan", "{\"process\": \"appeals\", \"simplePolicies\": []}")
                        .ok()
                        .toString())
                .contains("\"loss\"", "\"lost\":1")
                .doesNotContain("zelda");
        assertThat(run(Role.CONTROLLER, "apply", folder, "--allow=widening,basis")
                        .status())
                .isOne();
        assertThat(admin.get("/v1/applications/appeals/policy/history")
                        .ok()
                        .path("total")
                        .asInt())
                .isOne();
        assertThat(run(Role.CONTROLLER, "apply", folder, "--allow=widening,basis,unknown-term,third-country")
                        .status())
                .isZero();
        assertThat(run(Role.PLANNER, "plan", folder).out()).contains("No changes.");
        assertThat(admin.get("/v1/records-of-processing/applications/appeals")
                        .ok()
                        .path("owner")
                        .asText())
                .isEqualTo("Sales");

        Files.writeString(file, "{\"simplePolicies\": [], \"ownr\": \"\"}");
        CommandRun refused = run(Role.PLANNER, "plan", folder);
        assertThat(refused.err()).contains("appeals.json: unknown key \"ownr\"");
        assertThat(refused.status()).isEqualTo(2);
    }

    @Test
    void plan_ofANotice_needsOnlyAPlanner_whoCannotPublishIt(@TempDir Path folder) throws IOException {
        Path file = Files.createDirectories(folder.resolve("notices")).resolve("shop.json");
        String notice =
                "{'texts': {'en': {'title': 'News', 'body': 'Mail', 'howToWithdraw': 'Click'}}, 'choices': {'news': {'texts': {'en': 'Yes'}, 'simplePolicies': [%s]}}}"
                        .replace('\'', '"');
        Files.writeString(file, notice.formatted(policy("feedback").put("recipient", "ours")));
        assertThat(run(Role.CONTROLLER, "apply", folder).out()).contains("Applied the notice shop.");
        assertThat(run(Role.CONTROLLER, "apply", folder).out()).contains("No changes.");
        write(
                "{'userID': 'n-ana', 'notice': 'shop', 'noticeVersion': '%s', 'language': 'en', 'choices': {'news': true}}"
                        .formatted(admin.get("/v1/notices/shop")
                                .ok()
                                .path("version")
                                .asText()));

        Files.writeString(file, notice.formatted(policy("feedback")));
        CommandRun stopped = run(Role.PLANNER, "plan", folder);
        assertThat(stopped.out())
                .as(stopped.err())
                .contains(
                        "~ choices.news.simplePolicies[0].recipient: \"svr:Ours\"",
                        "People to ask again: 1",
                        "STOP widening")
                .doesNotContain("purpose");
        assertThat(admin.as(Role.PLANNER, "ci")
                        .put("/v1/notices/shop", Files.readString(file))
                        .problem(403))
                .contains("publishes nothing");
    }

    private static CommandRun run(Role role, Object... arguments) {
        return CommandRun.with(
                Map.of(
                        "LICET_URL",
                        admin.url().toString(),
                        "LICET_TOKEN",
                        admin.as(role, "ci").token()),
                arguments);
    }

    @Test
    void example_needsOnlyTheClient_andLogsItsUses() throws IOException {
        Api api = register("mailer", policy("news"));
        write(consent("m-ana", T0, "news").toString());
        Path client = LicetProcess.ROOT.resolve("client").toAbsolutePath();
        String libraries;
        try (Stream<Path> worker = Files.list(client.resolve("target/connect-worker"))) {
            libraries = client.resolve("target/plugins/licet") + "/*:"
                    + worker.filter(jar -> jar.toString().contains("slf4j-api"))
                            .findFirst()
                            .orElseThrow();
        }
        assertThat(Tool.named("env")
                        .output(
                                "LICET_URL=" + api.url(),
                                "LICET_TOKEN=" + api.token(),
                                Path.of(System.getProperty("java.home"), "bin", "java"),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                libraries,
                                client.resolve("example/src/main/java/example/Mailer.java"),
                                "m-ana",
                                "m-bo"))
                .isEqualTo("sent to m-ana\n");
        Api.eventually(
                () -> assertThat(Records.reasons(admin.events("process=mailer")).values())
                        .containsExactly("permitted"));
    }

    @Test
    void request_reachesAWebhookAndTheClient_andOnlyTheAnswerCompletesIt(@TempDir Path folder) throws IOException {
        Api api = register("tasked", policy("search"));
        write(consent("r-ana", T0, "search").toString(), "{'userID': 'r-ana', 'links': ['r-ana@example.org']}");
        Path data = Files.writeString(folder.resolve("data.csv"), "searches\n");
        try (LicetClient client = LicetClient.builder(api.url(), "tasked")
                        .token(api.token())
                        .build();
                WebhookReceiver receiver = new WebhookReceiver(change -> 204)) {
            String webhook = receiver.addTo(admin, "request.opened");
            String request = admin.post("/v1/requests", "{\"userID\": \"r-ana\", \"type\": \"access\"}")
                    .ok()
                    .path("id")
                    .asText();
            Api.eventually(() -> assertThat(receiver.taken.toString()).contains(request));
            admin.delete(webhook).ok();
            assertThat(client.tasks())
                    .singleElement()
                    .satisfies(
                            task -> assertThat(task.userIDs()).containsExactlyInAnyOrder("r-ana", "r-ana@example.org"));

            assertThat(client.use().warnings()).isEmpty();
            assertThat(client.use(Map.of("purpose", "nwes")).warnings())
                    .singleElement()
                    .asString()
                    .contains("svpu:News");
            RightsTask first = client.tasks().get(0);
            client.onTask(task -> TaskAnswer.done().withFile(data));

            Api.eventually(() -> assertThat(client.tasks()).isEmpty());
            client.answer(first, TaskAnswer.done().withFile(data));
            assertThat(admin.get("/v1/requests/" + request).text()).contains("data.csv");
        }
    }

    @Test
    void client_withABadIdAmongOthers_refusesThatCallAlone() {
        Api api = register("batch", policy("browsing"));
        write(consent("b-7", T0, "browsing").toString());
        try (LicetClient client = LicetClient.builder(api.url(), "batch")
                .token(api.token())
                .timeout(Duration.ofMinutes(1))
                .build()) {
            List<String> people =
                    IntStream.range(0, 2_500).mapToObj(i -> "b-" + i).toList();
            CompletableFuture<Map<String, Verdict>> others =
                    CompletableFuture.supplyAsync(() -> client.use().checkAll(people));
            assertThatThrownBy(() -> client.use().checkAll(List.of("b-1", " ")))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("is empty");
            assertThat(others.join().keySet()).containsExactlyElementsOf(people);
            assertThat(people)
                    .filteredOn(id -> others.join().get(id).permitted())
                    .containsExactly("b-7");
        }
    }

    /**
     * People's decisions change at random through one node. The client and a Connect worker use another, which is killed and started again.
     * They share that process, since starting it takes most of the time.
     */
    @Test
    void killedServer_getsNoStaleYesFromTheClient_andCostsConnectNoRecord(@TempDir Path folder) throws IOException {
        Api stream = register("stream", policy("search"));
        Api service = register("service", policy("education"));
        write(
                consent("c-ana", T0, "search").toString(),
                consent("c-bo", T0, "search").toString());
        List<String> arguments = new ArrayList<>(licet.arguments("doomed", "--services=consent-store,log-ingest"));
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            arguments.set(arguments.indexOf("--port") + 1, Integer.toString(free.getLocalPort()));
        }
        URI url = URI.create("http://127.0.0.1:" + arguments.get(arguments.indexOf("--port") + 1));
        Consumer<String> click =
                person -> licet.topics.send("clicks", 0, person, ("{\"user\": \"" + person + "\"}").getBytes(UTF_8));
        try (Admin kafka = Admin.create(Map.of("bootstrap.servers", licet.servers.kafka))) {
            Unavailable.await(
                    kafka.createTopics(List.of(new NewTopic(licet.prefix + "clicks", 1, (short) 1)))
                            .all(),
                    Duration.ofMinutes(1),
                    "no topic");
        }
        List.of("c-ana", "c-cy", "c-bo").forEach(click);
        Map<String, String> dropping = new HashMap<>(Map.of(
                "topics",
                licet.prefix + "clicks",
                "errors.tolerance",
                "all",
                "transforms",
                "licet",
                "transforms.licet.type",
                "licet.client.connect.FilterPermitted",
                "transforms.licet.url",
                url.toString(),
                "transforms.licet.token",
                stream.token(),
                "transforms.licet.process",
                "stream",
                "transforms.licet.subject",
                "value.user"));
        Map<String, String> diverting = new HashMap<>(dropping);
        diverting.putAll(Map.of(
                "transforms.licet.subject",
                "key",
                "transforms.licet.divert.topic",
                "${topic}-refused",
                "transforms.licet.log.uses",
                "false"));
        Function<String, List<String>> written = file -> Uncheck.get(() -> Files.exists(folder.resolve(file))
                ? Files.readString(folder.resolve(file))
                        .replace(licet.prefix, "")
                        .lines()
                        .toList()
                : List.<String>of());
        MeterRegistry meters = new SimpleMeterRegistry();

        try (LicetProcess doomed = new LicetProcess(folder, "serve", arguments);
                ConnectWorker worker = new ConnectWorker(
                        LicetProcess.ROOT,
                        folder,
                        licet.servers.kafka,
                        List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                        Map.of(licet.prefix + "drop", dropping, licet.prefix + "divert", diverting));
                LicetClient client = LicetClient.builder(url, "service")
                        .token(service.token())
                        .meters(meters)
                        .build()) {
            doomed.awaitReady();
            Api.eventually(() -> {
                worker.requireAlive();
                assertThat(written.apply(licet.prefix + "drop"))
                        .containsExactly("clicks {user=c-ana}", "clicks {user=c-bo}");
                assertThat(written.apply(licet.prefix + "divert"))
                        .containsExactly("clicks {user=c-ana}", "clicks-refused {user=c-cy}", "clicks {user=c-bo}");
            });
            try (StaleYesWatch watch = new StaleYesWatch(
                    admin,
                    "service",
                    "education",
                    client.use(),
                    Long.getLong("licet.client.seed", System.nanoTime()))) {
                watch.change(80);
                doomed.kill();
                write("{'userID': 'c-bo'}", consent("c-cy", null, "search").toString());
                watch.change(30);
                Api.eventually(() -> assertThat(
                                meters.get("licet.client.cache.trusted").gauge().value())
                        .isZero());
                List.of("c-bo", "c-cy", "c-ana").forEach(click);
                try (LicetProcess again = new LicetProcess(folder, "serve", arguments)) {
                    again.awaitReady();
                    Api.eventually(() -> assertThat(meters.get("licet.client.cache.trusted")
                                    .gauge()
                                    .value())
                            .isOne());
                    watch.change(50);
                    watch.assertNoStaleYes();
                    assertThat(meters.get("licet.client.hits").functionCounter().count())
                            .isGreaterThan(
                                    meters.get("licet.client.misses").counter().count()
                                            - meters.get("licet.client.failures")
                                                    .counter()
                                                    .count());
                    Api.eventually(() -> assertThat(written.apply(licet.prefix + "drop"))
                            .containsExactly(
                                    "clicks {user=c-ana}",
                                    "clicks {user=c-bo}",
                                    "clicks {user=c-cy}",
                                    "clicks {user=c-ana}"));
                    Api.eventually(
                            () -> assertThat(admin.events("process=stream")).hasSize(4));
                    again.kill();
                }
            }
        }
    }
}
