package licet.system.verdicts;

import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import licet.policy.json.Json;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import licet.system.harness.Records;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** A first verdict follows every version that was acknowledged before its event was sent. No repair runs here. */
class OrderIT {
    private static final String RESULTS = "checked-application-logs";
    private static final String CHECKER = "licet-compliance-checker";
    private static final int SUBJECTS = 2_000;

    @Test
    void busyChecker_followsEveryWithdrawal() throws IOException {
        int backlog = 40_000;
        try (Installation licet = new Installation()) {
            Api api = licet.start("all", "--services", "log-ingest,consent-store,compliance-checker");
            api.post("/v1/consents", each(SUBJECTS, i -> consent("s" + i, T0, "health")))
                    .ok();
            api.post("/v1/events", each(backlog, i -> event("busy" + i, "s" + i % SUBJECTS, T0 + 1, "health")))
                    .ok();

            List<String> withdrawals = each(SUBJECTS, i -> consent("s" + i, T0 + 2));
            api.post("/v1/consents", withdrawals.subList(0, SUBJECTS / 2)).ok();
            licet.topics.sendAll("full-policies", "userID", withdrawals.subList(SUBJECTS / 2, SUBJECTS));
            api.post("/v1/events", each(SUBJECTS, i -> event("e" + i, "s" + i, T0 + 3, "health")))
                    .ok();

            Api.eventually(() -> assertThat(api.metric("licet_verdicts_total")).isEqualTo(backlog + SUBJECTS));
            assertReasons(licet, Map.of("permitted", backlog, "withdrawn", SUBJECTS));
        }
    }

    @Test
    void coldStart_followsTheConsentsOnFullPolicies() throws IOException {
        try (Installation licet = new Installation()) {
            licet.start("ingest", "--services", "log-ingest");
            // A new topic's partitions may not have their leader yet, and a producer with several batches then sticks.
            assertThat(licet.topics.read("full-policies")).isEmpty();
            assertThat(licet.topics.read("application-logs")).isEmpty();
            licet.topics.sendAll("full-policies", "userID", each(SUBJECTS, i -> consent("s" + i, T0, "health")));
            licet.topics.sendAll(
                    "application-logs", "eventID", each(SUBJECTS, i -> event("e" + i, "s" + i, T0 + 1, "health")));

            licet.start("rest", "--services", "consent-store,compliance-checker");

            assertReasons(licet, Map.of("permitted", SUBJECTS));
        }
    }

    @Test
    void consentStore_thatIsDown_holdsVerdictsBack_andNoEventIsLost() throws IOException {
        try (Installation licet = new Installation()) {
            startWithAGrant(licet);
            licet.stop("front");

            licet.topics.send("full-policies", "ana", consent("ana", T0 + 2).toString());
            licet.topics.send(
                    "policy-log", "ana", event("e", "ana", T0 + 3, "health").toString());
            assertHeldBack(licet);
            licet.stop("checker");
            assertThat(licet.topics.lag(CHECKER, "policy-log")).isOne();

            licet.start("checker", "--services", "compliance-checker");
            licet.start("front", "--services", "consent-store");
            assertReasons(licet, Map.of("permitted", 1, "withdrawn", 1));
        }
    }

    @Test
    void openTransaction_beforeAnApplicationsPolicy_holdsVerdictsBack_untilItEnds() throws Exception {
        try (Installation licet = new Installation();
                KafkaProducer<String, String> crashed = new KafkaProducer<>(
                        Map.of("bootstrap.servers", licet.servers.kafka, "transactional.id", licet.prefix + "open"),
                        new StringSerializer(),
                        new StringSerializer())) {
            Api front = startWithAGrant(licet);
            crashed.initTransactions();
            crashed.beginTransaction();
            crashed.send(new ProducerRecord<>(licet.prefix + "consents", 0, "nudge", null))
                    .get();

            var policy = Json.object().put("process", "coach").put("timestamp", T0);
            policy.putArray("simplePolicies").add(Records.policy("marketing"));
            front.post("/v1/applications", List.of(policy.toString())).ok();
            front.post("/v1/events", event("e", "ana", T0 + 3, "health").toString())
                    .ok();
            assertHeldBack(licet);

            crashed.abortTransaction();
            Api.eventually(() -> assertThat(licet.topics.values(RESULTS)).hasSize(2));
            assertThat(licet.topics.values(RESULTS).get(1).path("applicationPolicies"))
                    .hasSize(1);
        }
    }

    /** Returns once the checker has permitted one event, and has committed it. */
    private static Api startWithAGrant(Installation licet) throws IOException {
        Api front = licet.start("front", "--services", "log-ingest,consent-store", "--partitions", 1);
        licet.start("checker", "--services", "compliance-checker");
        front.post("/v1/consents", consent("ana", T0, "health").toString()).ok();
        front.post("/v1/events", event("first", "ana", T0 + 1, "health").toString())
                .ok();
        Api.eventually(() -> assertThat(licet.topics.lag(CHECKER, "policy-log")).isZero());
        return front;
    }

    private static void assertHeldBack(Installation licet) {
        // That is several of the checker's commits.
        LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
        assertThat(licet.topics.values(RESULTS))
                .extracting(r -> r.get("eventID").asText())
                .containsExactly("first");
        assertThat(licet.topics.lag(CHECKER, "policy-log")).isOne();
    }

    private static void assertReasons(Installation licet, Map<String, Integer> expected) {
        int count = expected.values().stream().mapToInt(Integer::intValue).sum();
        Api.eventually(() -> assertThat(licet.topics.read(RESULTS).size()).isEqualTo(count));
        Map<String, Integer> found = licet.topics.values(RESULTS).stream()
                .collect(Collectors.toMap(result -> result.get("reason").asText(), result -> 1, Integer::sum));
        assertThat(found).isEqualTo(expected);
    }

    private static List<String> each(int count, IntFunction<Object> record) {
        return IntStream.range(0, count).mapToObj(record).map(Object::toString).toList();
    }
}
