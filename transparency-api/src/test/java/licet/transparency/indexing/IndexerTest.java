package licet.transparency.indexing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static licet.subjects.MemoryLog.T0;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import licet.ledger.Removal;
import licet.policy.json.Json;
import licet.runtime.kafka.Topic;
import licet.transparency.MemoryService;
import licet.transparency.store.Family;
import licet.transparency.store.WriteOutcome;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexerTest {
    @AutoClose
    private final MemoryService service;

    private final ConsumerRecord<byte[], byte[]> first;

    IndexerTest(@TempDir Path folder) throws IOException {
        service = new MemoryService(folder);
        service.log.now += 100;
        first = service.judge("ana", "news", T0 + 50);
    }

    @Test
    void document_isInTheLedgerBeforeItIsStored_andOnceIfItComesAgain() {
        service.store.beforeWrite = document -> assertThat(service.leaves).isNotEmpty();
        service.index(List.of(first));
        service.index(List.of(first));

        assertThat(reasons()).containsExactly("no-consent");
        assertThat(service.leaves.get(1).commitment())
                .isEqualTo(service.leaves.get(0).commitment());
        assertThat(service.removals).isEmpty();
        assertThat(service.sent).isEmpty();
    }

    @Test
    void revision_replacesItsResult_afterTheLedgerHasHeardOfThat() {
        consent();
        service.store.beforeWrite = document -> assertThat(service.removals).hasSize((int) document.version() - 1);
        service.index(List.of(service.revise(first.value(), 1), first));

        assertThat(reasons()).containsExactly("permitted");
        assertThat(service.removals)
                .containsExactly(new Removal.Replaced(
                        service.leaves.get(0).commitment(),
                        Removal.Cause.REVISED,
                        service.leaves.get(1).commitment()));
        assertThat(service.sent).isEmpty();
    }

    @Test
    void revision_ofACheckerThatWasBehind_isJudgedAgain() {
        consent();
        var revision = service.revise(first.value(), 1);
        service.log.write("{'userID': 'ana', 'timestamp': %d, 'simplePolicies': []}".formatted(T0 + 1));
        service.index(List.of(first, revision));

        assertThat(service.take(Topic.RECHECKS)).containsExactly(Json.parseOwn(revision.value()));
    }

    @Test
    void secondFirstVerdict_thatDiffers_hasTheStoredOneJudgedAgain() {
        service.index(List.of(first));
        consent();
        service.index(List.of(service.judge("ana", "news", T0 + 50)));

        assertThat(reasons()).containsExactly("no-consent");
        assertThat(service.take(Topic.RECHECKS)).containsExactly(Json.parseOwn(first.value()));
    }

    @Test
    void busyStore_isTriedAgain_withoutAnotherLeaf() {
        service.store.failures.add(WriteOutcome.Kind.BUSY);
        service.index(List.of(first));

        assertThat(reasons()).hasSize(1);
        assertThat(service.leaves).hasSize(1);
    }

    @Test
    void recordsThatCannotBeStored_areRejected_andTheRestIsStored() {
        service.store.failures.add(WriteOutcome.Kind.INVALID);
        service.index(List.of(first, service.result("{}".getBytes(UTF_8)), service.judge("bo", "news", T0)));

        assertThat(reasons()).hasSize(1);
        assertThat(service.take(Topic.REJECTED)).hasSize(2);
        assertThat(service.removals)
                .containsExactly(new Removal.Gone(service.leaves.get(0).commitment(), Removal.Cause.UNSTORED));
    }

    @Test
    void resultThatWasOnItsWay_isDroppedAfterAnErasure() {
        service.log.erase("ana");
        service.index(List.of(first));

        assertThat(reasons()).isEmpty();
        assertThat(service.removals).singleElement().extracting("cause").isEqualTo(Removal.Cause.ERASED);
    }

    private void consent() {
        service.log.write("{'userID': 'ana', 'timestamp': %d, 'simplePolicies': [<news>]}".formatted(T0));
    }

    private List<String> reasons() {
        return service.store.page(Family.RESULTS.where(), 10, null, () -> {}).items().stream()
                .map(result -> result.get("reason").asText())
                .toList();
    }
}
