package licet.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.system.harness.Records.T0;
import static licet.system.harness.Records.consent;
import static licet.system.harness.Records.event;
import static licet.system.harness.Records.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import licet.system.harness.Api;
import licet.system.harness.Installation;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** The checkers commit only where they have handled a record, so nothing may wait for them where none is left. */
class ExpiredOffsetsIT {
    @Test
    void lateWithdrawalsAndErasures_goOn_whereTheCheckersHaveNothingToCommit() throws Exception {
        try (Installation licet = new Installation();
                Admin admin = Admin.create(Map.of("bootstrap.servers", licet.servers.kafka))) {
            Api api = licet.start("rest", "--partitions", 1, "--services", "log-ingest,consent-store,transparency-api");
            licet.start("checker", "--services", "compliance-checker");
            for (String subject : List.of("ana", "bob", "eve")) {
                api.post(
                                "/v1/events",
                                event(subject, subject, T0 + 10, "health").toString())
                        .ok();
            }
            api.awaitSettled(3);
            for (String subject : List.of("ana", "bob", "eve")) {
                api.post("/v1/consents", consent(subject, T0, "health").toString())
                        .ok();
            }
            api.awaitSettled(3);

            // What weeks without a checker do: the group's offsets expire, and so do the records.
            licet.stop("checker");
            Api.eventually(
                    () -> assertThat(admin.deleteConsumerGroups(List.of(licet.prefix + "licet-compliance-checker"))
                                    .all())
                            .succeedsWithin(Duration.ofMinutes(1)));
            for (String topic : List.of("licet-rechecks", "policy-log")) {
                admin.deleteRecords(
                                Map.of(new TopicPartition(licet.prefix + topic, 0), RecordsToDelete.beforeOffset(-1)))
                        .all()
                        .get();
            }
            licet.start("checker", "--services", "compliance-checker");

            api.post("/v1/consents", consent("ana", T0 + 5).toString()).ok();
            api.delete("/v1/subjects/eve").ok();
            Api.eventually(() -> assertThat(reasons(api.events("subject=ana"))).containsEntry("ana", "withdrawn"));
            api.awaitSettled(2);

            abortAnEvent(licet);
            api.post("/v1/consents", consent("bob", T0 + 5).toString()).ok();
            Api.eventually(() -> assertThat(reasons(api.events("subject=bob"))).containsEntry("bob", "withdrawn"));
            api.post("/v1/events", event("new", "zoe", T0, "health").toString()).ok();
            api.awaitSettled(3);
        }
    }

    /** Moves the end of the events on by offsets at which no reader finds a record. */
    private static void abortAnEvent(Installation licet) throws Exception {
        try (var producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", licet.servers.kafka, "transactional.id", licet.prefix + "own"),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(
                            licet.prefix + "policy-log",
                            event("aborted", "bob", T0, "health").toString().getBytes(UTF_8)))
                    .get();
            producer.abortTransaction();
        }
    }
}
