package licet.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.Records.T0;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import licet.runtime.auth.Role;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import licet.system.harness.Records;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a node answers when it cannot take a request on: it says when to come back, and acknowledges only what is stored. */
class TurningAwayIT {
    private final Installation licet = new Installation();

    TurningAwayIT() throws IOException {}

    @AfterEach
    void stop() {
        licet.close();
    }

    @Test
    void read_whoseAuditEntryIsNotStored_isNotAnswered() throws Exception {
        Api admin = licet.start("store", "--services", "consent-store", "--partitions", 1);
        admin.post("/v1/consents", Records.consent("ana", T0, "svpu:Health").toString())
                .ok();
        Api controller = admin.as(Role.CONTROLLER, "dee");
        String path = "/v1/subjects/ana/consent";

        limitAuditEntries(1);
        Api.eventually(() -> assertThat(controller.get(path).status()).isEqualTo(503));
        int entries = licet.topics.read("licet-audit").size();
        Api.Reply refused = controller.get(path);
        assertThat(refused.problem(503)).contains("audit trail");
        assertThat(refused.headers().firstValue("Retry-After")).hasValue("2");
        assertThat(refused.text()).doesNotContain("Health");
        assertThat(admin.as(Role.SUBJECT, "ana").get(path).ok().toString()).contains("Health");

        limitAuditEntries(1 << 20);
        Api.eventually(() -> assertThat(controller.get(path).text()).contains("Health"));
        assertThat(licet.topics.read("licet-audit")).hasSize(entries + 1);
    }

    private void limitAuditEntries(int bytes) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", licet.servers.kafka))) {
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, licet.prefix + "licet-audit"),
                            List.of(new AlterConfigOp(
                                    new ConfigEntry("max.message.bytes", Integer.toString(bytes)),
                                    AlterConfigOp.OpType.SET))))
                    .all()
                    .get();
        }
    }

    @Test
    void caller_overTheLimit_gets429_andStoresNothing() throws IOException {
        Api admin = licet.start("ingest", "--services", "log-ingest", "--partitions", 1, "--rate-limit", 1);
        Api hasty = admin.as(Role.APPLICATION, "coach");
        int accepted = 0;
        Api.Reply reply = hasty.post("/v1/events", event("e0"));
        while (reply.status() == 200 && accepted < 100) {
            reply = hasty.post("/v1/events", event("e" + ++accepted));
        }
        assertThat(reply.problem(429)).contains("limited to 1 a second");
        assertThat(reply.headers().firstValue("Retry-After")).hasValue("1");

        admin.post("/v1/events", event("other")).ok();
        Api.eventually(() -> hasty.post("/v1/events", event("later")).ok());
        assertThat(licet.topics.read("policy-log")).hasSize(accepted + 2);
    }

    @Test
    void stop_finishesTheRequestInFlight_andTakesNoOther() throws IOException {
        Api api = licet.start("ingest", "--services", "log-ingest", "--partitions", 1);
        byte[] body = event("in-flight").getBytes(UTF_8);
        try (Socket socket = new Socket(api.url().getHost(), api.url().getPort())) {
            BufferedReader reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            socket.getOutputStream()
                    .write("""
                    POST /v1/events HTTP/1.1\r
                    Host: localhost\r
                    Authorization: Bearer %s\r
                    Content-Length: %d\r
                    Expect: 100-continue\r
                    \r
                    """.formatted(api.token(), body.length).getBytes(UTF_8));
            assertThat(reply.readLine()).isEqualTo("HTTP/1.1 100 Continue");

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> licet.stop("ingest"));
            Api.eventually(() -> assertThat(api.get("/health/ready").status()).isEqualTo(503));
            assertThat(api.post("/v1/events", event("late")).problem(503)).contains("stopping");

            socket.getOutputStream().write(body);
            assertThat(reply.lines().collect(Collectors.joining("\n"))).contains("200 OK", "\"accepted\":1");
            stopped.join();
        }
        assertThat(licet.topics.values("policy-log"))
                .extracting(event -> event.get("eventID").asText())
                .containsExactly("in-flight");
    }

    private static String event(String id) {
        return Records.event(id, "ana", T0, "svpu:Health").toString();
    }
}
