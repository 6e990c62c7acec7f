package licet.system.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.Records.T0;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.formats.input.InputOptions;
import licet.policy.json.Json;
import licet.runtime.auth.Role;
import licet.runtime.http.Route;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import licet.system.harness.LicetProcess;
import licet.system.harness.LiveStream;
import licet.system.harness.Records;
import licet.system.harness.WebhookReceiver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The OpenAPI document and the table in docs/api.md, against the routes of a running node. */
class OpenApiIT {
    private static final JsonSchemaFactory SCHEMAS = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);

    private static Installation licet;
    private static Api api;
    private static JsonNode document;

    /** By method and path, each with its path's parameters among its own. */
    private static final Map<String, ObjectNode> OPERATIONS = new TreeMap<>();

    private final Set<String> called = new HashSet<>();

    @BeforeAll
    static void start() throws IOException {
        licet = new Installation();
        api = licet.start("all", "--partitions", 1, "--webhook-allow", "127.0.0.1/32");
        document = new Api(api.url(), null, null).get("/openapi.json").ok();
        document.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (operation instanceof ObjectNode own) {
                        item.path("parameters").forEach(own.withArrayProperty("parameters")::add);
                        OPERATIONS.put(method.toUpperCase(Locale.ROOT) + " " + path, own);
                    }
                }));
    }

    @AfterAll
    static void stop() {
        licet.close();
    }

    @Test
    void document_hasTheRoutesThatAreServed_withTheirPathsParameters() {
        assertThat(OPERATIONS.keySet().stream()
                        .filter(name -> !OPERATIONS.get(name).has("security")))
                .containsExactlyInAnyOrderElementsOf(
                        licet.routes.stream().map(Route::toString).toList());
        for (Route route : licet.routes) {
            JsonNode operation = OPERATIONS.get(route.toString());

            assertThat(parameters(operation, "path"))
                    .as("%s", route)
                    .isEqualTo(Pattern.compile("\\{(\\w+)}")
                            .matcher(route.path())
                            .results()
                            .map(name -> name.group(1))
                            .toList());
        }
    }

    @Test
    void routesThatReadRecords_takeEveryReadingOption() {
        for (String name : List.of(
                "POST /v1/events", "POST /v1/consents", "POST /v1/check", "PUT /v1/subjects/{subject}/consent")) {
            assertThat(parameters(OPERATIONS.get(name), "query")).as(name).containsAll(InputOptions.PARAMETERS);
        }
    }

    @Test
    void docs_listEveryRouteWithItsRoles() throws IOException {
        List<String> rows = Files.readAllLines(LicetProcess.ROOT.resolve("docs/api.md")).stream()
                .filter(line -> line.matches("\\| `[A-Z]+ /v1/.*"))
                .map(line -> line.split("\\|", -1))
                .map(cells -> cells[1].strip().replace("`", "") + ": " + cells[2].strip())
                .toList();
        assertThat(rows)
                .containsExactlyInAnyOrderElementsOf(licet.routes.stream()
                        .map(route -> route + ": "
                                + String.join(", ", roles(route))
                                        .replace("subject, application, planner, controller, admin", "any")
                                        .replace(", admin", ""))
                        .toList());
    }

    @Test
    void replies_ofEveryOperation_fitTheirSchemas() throws Exception {
        writeAndRead();
        String event = Records.event("e", "ana", T0, "svpu:Health").toString();
        String vocabulary =
                call("POST /v1/check", event).json().get("vocabulary").asText();
        call("POST /v1/check", "[" + event + "]");
        call("POST /v1/audience", Records.policy("svpu:Health").toString());
        call("GET /v1/vocabularies/" + vocabulary);
        call("GET "
                + call("POST /v1/rechecks?reason=undecided")
                        .json()
                        .get("progress")
                        .asText());
        String ask = "ASK { ?s ?p ?o }";
        call("GET /v1/sparql?query=" + Api.encode(ask));
        check(
                "POST /v1/sparql",
                api.send("POST", "/v1/sparql", ask.getBytes(UTF_8), "Content-Type", "application/sparql-query"));
        call(
                "POST /v1/revocations",
                Json.object()
                        .put("token", api.as(Role.CONTROLLER, "gone").token())
                        .toString());
        for (String path : List.of("/v1/me", "/health/live", "/health/ready", "/metrics", "/openapi.json")) {
            call("GET " + path);
        }
        new LiveStream(api, "").close();
        called.add("GET /v1/events/stream");
        String found =
                "/v1/cases/" + call("GET /v1/cases").json().at("/items/0/id").asText();
        call("PATCH " + found, "{\"state\": \"explained\", \"note\": \"A test\"}");
        call("DELETE " + found + "/notes/"
                + call("GET " + found).json().at("/notes/0/id").asText());
        call(
                "POST /v1/applications/coach/policy/preview",
                Records.policy("svpu:Health").toString());
        call("PUT /v1/records-of-processing/controller", "{\"name\": \"Shop\"}");
        call("PUT /v1/records-of-processing/applications/coach", "{\"owner\": \"Sales\"}");
        for (String rest : List.of(
                "?from=2024-01-01T00:00Z",
                "?format=csv",
                "?format=html",
                "/controller",
                "/applications",
                "/applications/coach")) {
            call("GET /v1/records-of-processing" + rest);
        }
        for (String rest : List.of(
                "report?from=2024-01-01T00:00Z", "report?format=html", "subjects/ana/summary", "stats?people=true")) {
            call("GET /v1/" + rest);
        }
        String result = "?identity=" + api.events("").get(0).get("identity").asText();
        for (String rest :
                List.of("", "/key", "/checkpoint", "/consistency?from=1", "/proof" + result, "/evidence" + result)) {
            call("GET /v1/ledger" + rest);
        }
        call("GET /v1/subjects/ana/consent/receipt");
        call("PUT /v1/subjects/ana/restriction", "{\"reason\": \"contested\"}");
        call("DELETE /v1/subjects/ana/restriction");
        call("PUT /v1/subjects/ana/links/c-1?dryRun=true", "{}");
        call("PUT /v1/subjects/ana/links/c-1", "{\"shared\": true}");
        call("GET /v1/subjects/ana/links");
        call("DELETE /v1/subjects/ana/links/c-1");
        call("GET /v1/subjects/ana/consent/history");
        call("DELETE /v1/applications/billing/policy");
        call("DELETE /v1/subjects/ana/consent");
        assertThat(check("GET /v1/events", api.get("/v1/events?limit=0")).status())
                .isEqualTo(400);
        call("GET /v1/terms");
        call("POST /v1/words", "[{\"use\": {\"data\": \"location\"}}]");
        call("GET /v1/status");
        call("PUT /v1/subjects/ana/hold", "{\"reason\": \"Case 12/345\"}");
        assertThat(call("DELETE /v1/subjects/ana").status()).isEqualTo(202);
        call("GET /v1/subjects/ana/hold");
        call("DELETE /v1/subjects/ana/hold");
        call("GET /v1/subjects/ana/hold");
        call("DELETE /v1/subjects/ana");
        call("GET /v1/erasures?subject=ana");
        notices();
        connect();

        assertThat(called).containsExactlyInAnyOrderElementsOf(OPERATIONS.keySet());
    }

    private void notices() {
        String version = call("PUT /v1/notices/shop", """
{"texts": {"en": {"title": "News", "body": "Monthly", "howToWithdraw": "Click"}},
 "choices": {"news": {"texts": {"en": "Send it"}, "simplePolicies": [%s], "confirm": true}}}""".formatted(Records.policy("news")))
                .json()
                .get("version")
                .asText();
        String decision = """
{"userID": "cy", "notice": "shop", "noticeVersion": "%s", "language": "en", "choices": {"news": true}}""".formatted(version);
        String link = "/v1/confirmations/"
                + call("PUT /v1/subjects/cy/consent", decision)
                        .json()
                        .at("/pending/0/token")
                        .asText();
        call("GET /v1/subjects/cy/notices/shop");
        call("GET " + link);
        call("POST " + link);
        call(
                "POST /v1/confirmations",
                Json.object()
                        .set("token", call("POST /v1/consents", decision).json().at("/pending/0/token"))
                        .toString());
        link = call("POST /v1/subjects/cy/unsubscribe", "{\"notice\": \"shop\", \"choice\": \"news\"}")
                .json()
                .get("url")
                .asText()
                .replace(api.url().toString(), "");
        call("GET " + link);
        call("POST " + link);
        Stream.of(
                        "notices",
                        "notices?format=jsonl",
                        "notices/shop",
                        "notices/shop/history",
                        "notices/shop/outdated",
                        "notices/shop/answers",
                        "subjects/cy/notices",
                        "subjects/cy/consent/history")
                .forEach(path -> call("GET /v1/" + path));
        call("POST /v1/notices/shop/retire?version=" + version);
    }

    private void request() {
        String one = "/v1/requests/"
                + call("POST /v1/requests", "{\"userID\": \"ana\", \"type\": \"access\"}")
                        .json()
                        .get("id")
                        .asText();
        call("PATCH " + one, "{\"extend\": \"Many systems\"}");
        call("GET /v1/tasks");
        check("PUT /v1/requests/{id}/tasks/{application}/file", api.put(one + "/tasks/coach/file", "{}"));
        for (JsonNode task : call("GET " + one).json().get("tasks")) {
            call("PUT " + one + "/tasks/" + task.get("application").asText(), "{\"state\": \"done\"}");
        }
        for (String rest : List.of("requests", "exposure?process=coach", "exposure?process=coach&format=csv")) {
            call("GET /v1/" + rest);
        }
        call("GET " + one + "/answer");
    }

    private void connect() throws IOException {
        call("GET /v1/plan");
        call(
                "POST /v1/plan",
                "{\"process\": \"mailer\", \"owner\": \"Sales\", \"simplePolicies\": [" + Records.policy("news")
                        + "]}");
        api.put(
                        "/v1/applications/mailer/policy",
                        Records.consent("", T0, "news")
                                .<ObjectNode>without("userID")
                                .toString())
                .ok();
        check("POST /v1/filter", api.send("POST", "/v1/filter?process=mailer", "ana".getBytes(UTF_8)));
        call("POST /v1/check?brief=true", "{\"userID\": \"ana\", \"process\": \"mailer\"}");
        call("POST /v1/logs", "{\"resourceLogs\": []}");
        check("DELETE /v1/consents/gap", api.delete("/v1/consents/gap")).problem(404);
        call("PUT /v1/applications/coach/mapping", "{\"columns\": \"userID=user.id\"}");
        call("GET /v1/applications/coach/mapping");
        call("DELETE /v1/applications/coach/mapping");
        api.post(
                        "/v1/consents",
                        List.of(
                                Records.consent("bo", T0, "news").toString(),
                                Records.consent("bo", T0 + 1).toString()))
                .ok();
        assertThat(call("GET /v1/changes").json().path("items").size()).isGreaterThanOrEqualTo(3);
        try (WebhookReceiver receiver = new WebhookReceiver(change -> 204)) {
            String hook = "/v1/webhooks/"
                    + call(
                                    "POST /v1/webhooks",
                                    Json.object().put("url", receiver.url()).toString())
                            .json()
                            .path("id")
                            .asText();
            call("GET /v1/webhooks");
            call("POST " + hook + "/resend");
            call("DELETE " + hook);
        }
    }

    /** Fills every list, with a revised result among them, so that no schema of items goes untested. */
    private void writeAndRead() {
        call(
                "POST /v1/events",
                Stream.of("svpu:Health", "svpu:News", "svpu:Marketing", "no-such-term")
                        .map(purpose ->
                                Records.event(purpose, "ana", T0 + 1, purpose).toString())
                        .collect(Collectors.joining(",", "[{\"userID\": \"ana\", \"date\": 1},", "]")));
        api.awaitSettled(4);
        call(
                "PUT /v1/subjects/ana/consent",
                Records.consent("ana", T0, "svpu:Health").toString());
        call("POST /v1/consents", """
                {"userID": "ana", "timestamp": %d, "consentID": "ads", "objections": [{"purpose": "svpu:Marketing"}]}""".formatted(T0));
        ObjectNode policy = Records.consent("", T0, "svpu:Payment")
                .put("process", "billing")
                .without("userID");
        call("PUT /v1/applications/billing/policy", policy.toString());
        call("POST /v1/applications", policy.toString());
        licet.topics.send("application-logs", null, "{\"userID\": \"ana\", \"date\": 1}");
        api.awaitSettled(4);
        request();
        Api.eventually(() -> assertThat(
                        call("GET /v1/subjects/ana/export").json().valueStream().filter(JsonNode::isArray))
                .noneMatch(JsonNode::isEmpty));
        """
        events subjects/ana/events?limit=1 stats?interval=day&by=purpose subjects/nobody/stats rejected audit
        export export?format=csv export?format=turtle export?format=jsonld subjects/ana/export?format=html
        consents consents?format=turtle subjects/ana/consent subjects/ana/consent/history subjects/nobody/consent
        applications?format=jsonld applications/billing/policy applications/billing/policy/history
        """.lines().flatMap(line -> Stream.of(line.split(" "))).forEach(path -> call("GET /v1/" + path));
    }

    private Api.Reply call(String request) {
        return call(request, "");
    }

    private Api.Reply call(String request, String json) {
        String[] words = request.split(" ", 2);
        String route = request.replaceFirst("\\?.*", "");
        String name = OPERATIONS.keySet().stream()
                .filter(pattern -> route.matches(pattern.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow();
        if (!json.isEmpty()) {
            validate(name, OPERATIONS.get(name).at("/requestBody/content/application~1json/schema"), Json.parse(json));
        }
        Api.Reply reply = api.send(words[0], words[1], json.getBytes(UTF_8), "Content-Type", "application/json");
        assertThat(reply.status()).as("%s: %s", request, reply.text()).isBetween(200, 299);
        return check(name, reply);
    }

    private Api.Reply check(String name, Api.Reply reply) {
        called.add(name);
        String type = reply.headers().firstValue("Content-Type").orElseThrow().replaceFirst(";.*", "");
        JsonNode content = OPERATIONS
                .get(name)
                .get("responses")
                .path(reply.status() < 400 ? Integer.toString(reply.status()) : "default")
                .path("content");
        assertThat(content.has(type))
                .as("%s answers %s in %s", name, reply.status(), type)
                .isTrue();
        if (type.matches(".*[/+]json")) {
            validate(name, content.get(type).get("schema"), reply.json());
        }
        return reply;
    }

    private static void validate(String name, JsonNode schema, JsonNode value) {
        ObjectNode standalone = Json.object().set("$defs", document.at("/components/schemas"));
        standalone.setAll((ObjectNode) schema);
        assertThat(SCHEMAS.getSchema(standalone.toString().replace("#/components/schemas/", "#/$defs/"))
                        .validate(value))
                .as(name)
                .isEmpty();
    }

    private static List<String> parameters(JsonNode operation, String place) {
        return operation
                .path("parameters")
                .valueStream()
                .filter(parameter -> parameter.get("in").asText().equals(place))
                .map(parameter -> parameter.get("name").asText())
                .toList();
    }

    private static List<String> roles(Route route) {
        return Stream.of(Role.values())
                .filter(role -> role == Role.ADMIN || route.roles().contains(role))
                .map(Role::key)
                .toList();
    }
}
