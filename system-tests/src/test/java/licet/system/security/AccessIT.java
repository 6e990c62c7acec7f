package licet.system.security;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.http.Route;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import licet.system.harness.LiveStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may use which route, and that no subject reaches another's data. */
public class AccessIT {
    /** Every route with the roles, besides admin, that may use it: S(ubject), A(pplication), P(lanner) and C(ontroller). */
    private static final String TABLE = """
            GET    /v1/me                                               SACP
            GET    /v1/status                                           --C
            GET    /v1/terms                                            SACP
            POST   /v1/words                                            SACP
            POST   /v1/revocations                                      SACP
            POST   /v1/events                                           -A-
            POST   /v1/consents                                         -AC
            GET    /v1/notices                                          --C
            PUT    /v1/notices/{notice}                                 --CP
            GET    /v1/notices/{notice}/history                         --C
            POST   /v1/notices/{notice}/retire                          --C
            GET    /v1/notices/{notice}/outdated                        -AC
            GET    /v1/notices/{notice}/answers                         --C
            GET    /v1/subjects/{subject}/notices                       S-C
            GET    /v1/subjects/{subject}/notices/{notice}              SAC
            POST   /v1/subjects/{subject}/unsubscribe                   SAC
            POST   /v1/check                                            -AC
            GET    /v1/consents                                         --C
            DELETE /v1/consents/gap                                     ---
            POST   /v1/audience                                         -AC
            POST   /v1/logs                                             -A-
            GET    /v1/changes                                          -AC
            POST   /v1/filter                                           -AC
            GET    /v1/plan                                             --CP
            POST   /v1/plan                                             --CP
            GET    /v1/webhooks                                         ---
            POST   /v1/webhooks                                         ---
            DELETE /v1/webhooks/{id}                                    ---
            POST   /v1/webhooks/{id}/resend                             ---
            GET    /v1/applications/{application}/mapping               -AC
            PUT    /v1/applications/{application}/mapping               --C
            DELETE /v1/applications/{application}/mapping               --C
            GET    /v1/sparql                                           --C
            POST   /v1/sparql                                           --C
            GET    /v1/applications                                     --C
            POST   /v1/applications                                     --C
            GET    /v1/applications/{application}/policy                --C
            PUT    /v1/applications/{application}/policy                --C
            DELETE /v1/applications/{application}/policy                --C
            GET    /v1/applications/{application}/policy/history        --C
            GET    /v1/subjects/{subject}/consent                       S-C
            PUT    /v1/subjects/{subject}/consent                       SAC
            DELETE /v1/subjects/{subject}/consent                       SAC
            GET    /v1/subjects/{subject}/consent/history               S-C
            GET    /v1/subjects/{subject}/links                         S-C
            PUT    /v1/subjects/{subject}/links/{other}                 --C
            DELETE /v1/subjects/{subject}/links/{other}                 S-C
            PUT    /v1/subjects/{subject}/restriction                   S-C
            DELETE /v1/subjects/{subject}/restriction                   S-C
            GET    /v1/subjects/{subject}/events                        S-C
            GET    /v1/subjects/{subject}/stats                         S-C
            GET    /v1/subjects/{subject}/export                        S-C
            DELETE /v1/subjects/{subject}                               S-C
            GET    /v1/erasures                                         S-C
            POST   /v1/requests                                         S-C
            GET    /v1/requests                                         S-C
            GET    /v1/requests/{id}                                    S-C
            PATCH  /v1/requests/{id}                                    --C
            GET    /v1/requests/{id}/answer                             S-C
            GET    /v1/tasks                                            -AC
            PUT    /v1/requests/{id}/tasks/{application}                -AC
            PUT    /v1/requests/{id}/tasks/{application}/file           -AC
            GET    /v1/exposure                                         --C
            GET    /v1/subjects/{subject}/hold                          --C
            PUT    /v1/subjects/{subject}/hold                          --C
            DELETE /v1/subjects/{subject}/hold                          --C
            GET    /v1/events                                           S-C
            GET    /v1/events/stream                                    S-C
            GET    /v1/stats                                            S-C
            GET    /v1/export                                           S-C
            GET    /v1/cases                                            --C
            GET    /v1/cases/{id}                                       --C
            PATCH  /v1/cases/{id}                                       --C
            DELETE /v1/cases/{id}/notes/{note}                          --C
            POST   /v1/applications/{application}/policy/preview        --C
            GET    /v1/records-of-processing                            --C
            GET    /v1/records-of-processing/controller                 --C
            PUT    /v1/records-of-processing/controller                 --C
            GET    /v1/records-of-processing/applications               --C
            GET    /v1/records-of-processing/applications/{application} --C
            PUT    /v1/records-of-processing/applications/{application} --C
            GET    /v1/report                                           --C
            GET    /v1/subjects/{subject}/summary                       S-C
            GET    /v1/subjects/{subject}/consent/receipt               S-C
            GET    /v1/ledger                                           --C
            GET    /v1/ledger/proof                                     S-C
            GET    /v1/ledger/evidence                                  --C
            GET    /v1/rejected                                         --C
            GET    /v1/audit                                            --C
            POST   /v1/rechecks                                         --C
            GET    /v1/rechecks/{position}                              --C
            GET    /v1/vocabularies/{version}                           --C
            """;

    /** In each of Ben's records, and in none of Ana's. */
    private static final String BEN = "ben-7f3a";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Installation installation;
    private static Api admin;
    private static Api ana;

    record Row(String method, String path, String roles) {
        boolean allows(Role role) {
            return role == Role.ADMIN || roles.indexOf(role.name().charAt(0)) >= 0;
        }

        String pathFor(String subject) {
            return path.replace("{subject}", subject)
                            .replace("{application}", subject)
                            .replaceAll("\\{\\w+}", "other")
                    + (path.endsWith("audience") ? "?process=" + subject + "&missing=none" : "");
        }

        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    static Stream<Row> table() {
        return TABLE.lines().map(line -> line.split(" +", -1)).map(cells -> new Row(cells[0], cells[1], cells[2]));
    }

    static Stream<Row> subjectInPath() {
        return table().filter(row -> row.path.contains("{subject}") && row.allows(Role.SUBJECT));
    }

    static Stream<Route> subjectAsFilter() {
        return installation.routes.stream()
                .filter(route ->
                        route.method().equals("GET") && route.parameters().contains("subject"));
    }

    @BeforeAll
    static void start() throws IOException {
        installation = new Installation();
        admin = installation.start("all", "--partitions=2");
        ana = admin.as(Role.SUBJECT, "ana");
        admin.post("/v1/consents", consent(BEN, T0, "svpu:Health").toString()).ok();
        admin.post(
                        "/v1/events",
                        IntStream.range(0, 6)
                                .mapToObj(i -> use("e" + i, i % 2 == 0 ? "ana" : BEN, T0 + i))
                                .toList())
                .ok();
        admin.awaitSettled(6);
    }

    @AfterAll
    static void stop() {
        installation.close();
    }

    @Test
    void table_hasEveryRoute() {
        assertThat(table().map(Row::toString))
                .containsExactlyInAnyOrderElementsOf(
                        installation.routes.stream().map(Route::toString).toList());
    }

    /** Requests have no body, so 400 and 415 too show that the caller was let in, as does 404 for an unknown name. */
    @ParameterizedTest
    @MethodSource("table")
    void route_admitsItsRolesOnly(Row row) throws Exception {
        String path = row.pathFor("cleo");
        String expired = admin.tokens().issue(new Caller(Role.ADMIN, "admin"), Duration.ofSeconds(-1));
        assertThat(status(row.method, path, null)).as("no token").isEqualTo(401);
        assertThat(status(row.method, path, expired)).as("an expired token").isEqualTo(401);
        for (Role role : Role.values()) {
            assertThat(status(row.method, path, admin.as(role, "cleo").token()))
                    .as(role.key())
                    .isIn(row.allows(role) ? List.of(200, 202, 400, 404, 415) : List.of(403));
        }
    }

    @ParameterizedTest
    @MethodSource("subjectInPath")
    void subject_namingAnotherInThePath_isRefused(Row row) {
        for (String other : List.of(BEN, "Ana", "ana%2F..%2F" + BEN, "ana," + BEN)) {
            assertThat(ana.send(row.method, row.pathFor(other), new byte[0]).problem(403))
                    .contains("own data only");
        }
    }

    @ParameterizedTest
    @MethodSource("subjectAsFilter")
    void subject_namingAnotherInAFilter_isRefused(Route route) throws Exception {
        String path = route.path().replace("{subject}", "ana");
        for (String query : List.of("?subject=" + BEN, "?subject=ana&subject=" + BEN)) {
            assertThat(status(route.method(), path + query, ana.token()))
                    .as(query)
                    .isEqualTo(403);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/events", "/v1/export?format=csv", "/v1/export?format=turtle", "/v1/stats?by=process"})
    void subject_namingNobody_getsTheirOwnOnly(String path) {
        assertThat(admin.get(path).text()).contains(BEN);
        assertThat(ana.get(path).text()).contains("app-of-ana").doesNotContain(BEN);
    }

    @Test
    void subject_filteringByWhatIsAnothers_findsNothing() {
        String version =
                admin.events("subject=" + BEN).get(0).get("consents").get(0).asText();
        for (String filter : List.of("process=app-of-" + BEN, "consent=" + version)) {
            assertThat(admin.events(filter)).isNotEmpty();
            assertThat(ana.events(filter)).isEmpty();
            JsonNode stats = ana.get("/v1/stats?" + filter).ok();
            assertThat(List.of(
                            stats.get("events").asInt(), stats.get("consents").asInt()))
                    .containsOnly(0);
        }
    }

    @Test
    void subject_withAnothersCursor_staysWithTheirOwn() {
        String cursor = admin.as(Role.SUBJECT, BEN)
                .get("/v1/events?limit=1&to=" + (T0 + 6))
                .ok()
                .get("next")
                .asText();
        for (String path : List.of("/v1/events", "/v1/subjects/ana/events")) {
            assertThat(ana.get(path + "?cursor=" + cursor).ok().get("items").findValuesAsText("eventID"))
                    .containsExactly("e4", "e2", "e0");
        }
    }

    @Test
    void subject_writingAnothersConsentUnderTheirOwnPath_isRefused() {
        assertThat(ana.put("/v1/subjects/ana/consent", consent(BEN, null).toString())
                        .problem(400))
                .contains("is not the path's");
        assertThat(admin.get("/v1/subjects/" + BEN + "/consent")
                        .ok()
                        .get("status")
                        .asText())
                .isEqualTo("granted");
    }

    @Test
    void subjectsStream_hasTheirOwnOnly_andEndsWithTheToken() throws Exception {
        Api revocable = admin.as(Role.SUBJECT, "ana");
        try (LiveStream own = new LiveStream(revocable, "").reading();
                LiveStream all = new LiveStream(admin, "").reading()) {
            // Ben's result has gone out before Ana's is made, so it would be ahead of hers.
            admin.post("/v1/events", use("live-1", BEN, T0 + 10)).ok();
            Api.eventually(() -> assertThat(all.results)
                    .anyMatch(result -> result.get("eventID").asText().equals("live-1")));
            admin.post("/v1/events", use("live-2", "ana", T0 + 11)).ok();
            Api.eventually(() -> assertThat(own.results).isNotEmpty());
            assertThat(own.results)
                    .extracting(result -> result.get("eventID").asText())
                    .containsOnly("live-2");

            admin.post(
                            "/v1/revocations",
                            Json.object().put("token", revocable.token()).toString())
                    .ok();
            Api.eventually(() -> assertThat(own.hasEnded()).isTrue());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/api",
                "/web/app.js",
                "/sign-in",
                "/openapi.json",
                "/metrics",
                "/health/live",
                "/health/ready"
            })
    void openRoute_needsNoTokenAndNamesNobody(String path) {
        admin.get("/v1/subjects/" + BEN + "/events").ok();
        Api.Reply reply = new Api(admin.url(), admin.tokens(), null).get(path);
        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.text()).doesNotContain(BEN);
    }

    private static String use(String id, String subject, long time) {
        return event(id, subject, time, "svpu:Health")
                .put("process", "app-of-" + subject)
                .toString();
    }

    /** Does not read the body, which may never end. */
    private static int status(String method, String path, String token) throws IOException, InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(admin.url().resolve(path)).method(method, HttpRequest.BodyPublishers.noBody());
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<InputStream> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        reply.body().close();
        return reply.statusCode();
    }
}
