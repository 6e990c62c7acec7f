package licet.system.verdicts;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.system.harness.Api;
import licet.system.harness.CommandRun;
import licet.system.harness.Installation;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.Test;

/** The checker on its own, with no repair behind it to mend a wrong first verdict. */
public class CheckerIT {
    private static final int SUBJECTS = 20_000;

    @Test
    void coldStart_readsTheConsentsFirst_andInstancesShareThePartitions() throws IOException {
        try (Installation licet = new Installation()) {
            Api api = licet.start("front", "--services", "log-ingest,consent-store");
            // Each partition holds several fetches of consents, and the events ask about the last of them.
            Random random = new Random(1);
            Supplier<String> padding = () -> new BigInteger(4_000, random).toString(36);
            api.post(
                            "/v1/consents",
                            IntStream.range(0, SUBJECTS)
                                    .mapToObj(i -> consent("s" + i, T0, "health")
                                            .put("evidence", padding.get())
                                            .toString())
                                    .toList())
                    .ok();
            api.post("/v1/events", events("cold")).ok();

            Api first = licet.start("first", "--services", "compliance-checker", "--audit-interval", "10ms");
            assertAllPermitted(licet, 200);
            Api.eventually(() -> assertThat(first.metric("licet_reasoner_audits_total{outcome=\"agreed\"}"))
                    .isPositive());

            Api second = licet.start("second", "--services", "compliance-checker");
            Api.eventually(() ->
                    assertThat(List.of(first, second)).allMatch(node -> node.metric("licet_checker_partitions") == 5));
            api.post("/v1/events", events("shared")).ok();
            assertAllPermitted(licet, 400);
            assertThat(second.metric("licet_verdicts_total")).isBetween(1.0, 199.0);
        }
    }

    @Test
    void backlog_ofOnePartition_withASmallCache_isJudgedRightAndInEachSubjectsOrder() throws IOException {
        int subjects = 500;
        int count = 20_000;
        try (Installation licet = new Installation()) {
            licet.start("front", "--services", "log-ingest,consent-store", "--partitions", 1)
                    .post(
                            "/v1/consents",
                            IntStream.range(0, subjects / 2)
                                    .mapToObj(i ->
                                            consent("s" + 2 * i, T0, "health").toString())
                                    .toList())
                    .ok();
            licet.topics.sendAll(
                    "policy-log",
                    "userID",
                    IntStream.range(0, count)
                            .mapToObj(i -> event("e" + i, "s" + i % subjects, T0 + 1 + i, "health"))
                            .flatMap(good -> good.get("timestamp").asLong() % 1_000 == 0
                                    ? Stream.of(good, good.deepCopy().put("timestamp", "never"))
                                    : Stream.of(good))
                            .map(Object::toString)
                            .toList());

            licet.start("checker", "--services", "compliance-checker", "--cache-size", 50);

            Api.eventually(() -> {
                assertThat(licet.topics.read("checked-application-logs")).hasSize(count);
                assertThat(licet.topics.read("rejected")).hasSize(count / 1_000);
            });
            Map<Integer, Integer> seen = new HashMap<>();
            for (JsonNode result : licet.topics.values("checked-application-logs")) {
                int subject = Integer.parseInt(result.get("userID").asText().substring(1));
                int earlier = seen.merge(subject, 1, Integer::sum) - 1;
                assertThat(result.get("eventID").asText()).isEqualTo("e" + (earlier * subjects + subject));
                assertThat(result.get("reason").asText()).isEqualTo(subject % 2 == 0 ? "permitted" : "no-consent");
            }
        }
    }

    @Test
    void start_refusesAChangedNumberOfPartitions_orAnotherSecret() throws Exception {
        try (Installation licet = new Installation();
                Admin admin = Admin.create(Map.of("bootstrap.servers", licet.servers.kafka))) {
            licet.start("first", "--services", "log-ingest", "--partitions", 2);
            Files.delete(licet.secretFile);
            assertThat(CommandRun.licet("init", "--secret-file", licet.secretFile)
                            .status())
                    .isZero();
            assertThatThrownBy(() -> licet.start("stranger", "--services", "log-ingest"))
                    .hasMessageContaining("another secret");

            admin.createPartitions(Map.of(licet.prefix + "policy-log", NewPartitions.increaseTo(3)))
                    .all()
                    .get();
            Api.eventually(() -> assertThatThrownBy(
                            () -> licet.start("late" + UUID.randomUUID(), "--services", "log-ingest"))
                    .hasMessageContaining("policy-log has 3 partitions, not 2"));
        }
    }

    private static List<String> events(String tag) {
        return IntStream.range(SUBJECTS - 200, SUBJECTS)
                .mapToObj(i -> event(tag + i, "s" + i, T0 + 1, "health").toString())
                .toList();
    }

    private static void assertAllPermitted(Installation licet, int count) {
        Api.eventually(
                () -> assertThat(licet.topics.read("checked-application-logs")).hasSize(count));
        assertThat(licet.topics.values("checked-application-logs"))
                .allMatch(result -> result.get("hasConsent").asBoolean());
    }
}
