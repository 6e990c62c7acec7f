package licet.transparency.repair;

import static licet.subjects.MemoryLog.T0;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import licet.runtime.kafka.Group;
import licet.runtime.kafka.Topic;
import licet.subjects.MemoryLog;
import licet.transparency.MemoryService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairTest {
    @AutoClose
    private final MemoryService service;

    private final Repair repair;

    RepairTest(@TempDir Path folder) throws IOException {
        service = new MemoryService(folder);
        service.log.now += 100;
        repair = new Repair(
                service,
                service.people,
                new VersionEffects(service.store, service.log, MemoryLog.ENGINE.judge()),
                new SimpleMeterRegistry());
        service.index(List.of(
                service.judge("ana", "news", T0 + 10),
                service.judge("ana", "news", T0 + 30),
                service.judge("bo", "news", T0 + 30)));
    }

    @Test
    void lateConsent_rechecksOnlyItsSubjectsLaterResults_thatLackIt() {
        consent("ana");
        service.index(List.of(service.judge("ana", "news", T0 + 40)));

        assertThat(rechecked()).containsExactly("ana 30");
    }

    @Test
    void resultThatWasStillOnItsWay_isFoundToo() {
        var underWay = service.judge("cy", "news", T0 + 30);
        consent("cy");
        List<Group> awaited = new ArrayList<>();
        service.whileAwaiting = group -> {
            if (group == Group.INDEXER && awaited.contains(Group.COMPLIANCE_CHECKER)) {
                service.index(List.of(underWay));
            }
            awaited.add(group);
        };

        assertThat(rechecked()).containsExactly("cy 30");
    }

    @Test
    void lateConsent_reachesLinkedIds() {
        service.log.write("{'userID': 'ana', 'timestamp': %d, 'links': ['bo']}".formatted(T0 + 20));
        consent("ana");

        assertThat(rechecked()).containsExactlyInAnyOrder("ana 30", "bo 30");
    }

    @Test
    void applicationsPolicy_rechecksEverybodysResultsFromItsTime() {
        service.log.write("{'process': 'app', 'timestamp': %d, 'simplePolicies': [<news>]}".formatted(T0 + 20));

        assertThat(rechecked()).containsExactlyInAnyOrder("ana 30", "bo 30");
    }

    private void consent(String subject) {
        service.log.write("{'userID': '%s', 'timestamp': %d, 'simplePolicies': [<news>]}".formatted(subject, T0 + 20));
    }

    /** Repairs after the log's last record, and returns the subject and the time of each result that is sent to the checker. */
    private List<String> rechecked() {
        repair.handle(MemoryService.batch(List.of(Iterables.getLast(service.log.records))), service.worker);
        return service.take(Topic.RECHECKS).stream()
                .map(result -> result.get("userID").asText() + " "
                        + (result.get("timestamp").asLong() - T0))
                .toList();
    }
}
