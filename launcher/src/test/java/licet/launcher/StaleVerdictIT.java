package licet.launcher;

import static licet.launcher.Records.T0;
import static licet.launcher.Records.consent;
import static licet.launcher.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The worst order of events after a checker is paused, step by step: by chance, {@link FaultSuite} would rarely meet it. */
class StaleVerdictIT {
    @Test
    void verdict_ofAReplacedChecker_isRepaired(@TempDir Path folder) throws IOException {
        String grant = consent("ana", T0, "health").toString();
        String event = event("e", "ana", T0 + 2, "health").toString();
        try (Installation licet = new Installation()) {
            Api front = licet.start("front", "--services", "log-ingest,consent-store", "--partitions", 1);

            // The new owner has committed past a withdrawal, but has not judged the event yet.
            front.post("/v1/consents", List.of(grant, consent("ana", T0 + 1).toString()))
                    .ok();
            licet.start("checker", "--services", "compliance-checker");
            Api.eventually(() -> assertThat(licet.topics.lag("licet-compliance-checker", "consents"))
                    .isZero());
            licet.stop("checker");
            front.post("/v1/events", event).ok();

            // Repair has its chance to find nothing, and pass on.
            Api index = licet.start("index", "--services", "transparency-api");
            Api.eventually(() -> assertThat(
                            index.get("/v1/stats").json().path("revocations").asInt())
                    .isOne());
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());

            // The old owner wakes, and writes what it had concluded without the withdrawal.
            ObjectNode stale = (ObjectNode) new History(List.of(), List.of(grant), List.of(event))
                    .expected(folder)
                    .get(0);
            licet.topics.send(
                    "checked-application-logs",
                    "ana",
                    stale.put("checkedAt", System.currentTimeMillis())
                            .put("revision", 1)
                            .put("revised", false)
                            .toString());
            Api.eventually(() -> assertThat(Records.reasons(index.events(""))).containsEntry("e", "permitted"));

            licet.start("checker", "--services", "compliance-checker");
            index.awaitSettled(1);
            assertThat(Records.reasons(index.events(""))).containsEntry("e", "withdrawn");
        }
    }
}
