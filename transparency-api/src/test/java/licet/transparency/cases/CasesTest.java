package licet.transparency.cases;

import static licet.subjects.MemoryLog.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import licet.policy.json.Json;
import licet.runtime.kafka.Topic;
import licet.runtime.registry.Fact;
import licet.subjects.MemoryLog;
import licet.transparency.MemoryService;
import licet.transparency.store.Condition;
import licet.transparency.store.Family;
import licet.transparency.store.Field;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CasesTest {
    @AutoClose
    private final MemoryService service;

    private final CaseFiles files;
    private final Cases cases;
    private final CaseWatch watch;

    CasesTest(@TempDir Path folder) throws IOException {
        service = new MemoryService(folder);
        service.log.now += 100;
        files = new CaseFiles(service.facts, service.log.secret, service.log.erasures, service.log.clock);
        cases = new Cases(service.people, MemoryLog.ENGINE.vocabulary(), files);
        watch = new CaseWatch(
                service,
                service.facts,
                cases,
                files,
                service.log.clock.withZone(ZoneOffset.UTC),
                new SimpleMeterRegistry());
        service.index(List.of(
                service.judge("ana", "news", T0),
                service.judge("ana", "news", T0 + 1),
                service.judge("bo", "news", T0 + 2),
                service.judge("ana", "arts", T0)));
    }

    @Test
    void violationsOfOneKind_areOneCase_withTheLargestFirst() {
        assertThat(list("open"))
                .extracting(found -> List.of(found.events(), found.subjects(), found.last()))
                .containsExactly(List.of(3L, 2L, T0 + 2), List.of(1L, 1L, T0));
    }

    @Test
    void case_isAnnouncedOnce_andAgainOnlyWhenItRecursAfterAFix() {
        assertThat(announced()).hasSize(2);
        assertThat(announced()).isEmpty();

        String id = list("open").get(0).id();
        files.change(id, "c1", Json.object().put("state", "fixed"), "test");
        service.index(List.of(service.judge("cy", "news", T0 + 3)));
        assertThat(announced()).isEmpty();

        service.log.now += 100;
        service.index(List.of(service.judge("cy", "news", service.log.now)));
        assertThat(announced()).containsExactly(id);
        assertThat(announced()).isEmpty();
        assertThat(cases.get(id).orElseThrow().reopened()).isTrue();
    }

    @Test
    void caseWhoseViolationsAreGone_keepsItsTitle_whichIsNotHeldInMemory() {
        announced();
        Case gone = list("open").get(1);
        service.store.forEach(
                Family.RESULTS.where(Condition.is(Field.CASE, gone.id())),
                result -> service.store.delete(List.of(result)));

        assertThat(list("resolved")).extracting(Case::title).containsExactly(gone.title());
        assertThat(cases.get(gone.id())).contains(list("resolved").get(0));
        assertThat(cases.get("unknown")).isEmpty();
        assertThat(service.facts.all(Fact.CASE_ABOUT)).isEmpty();
        assertThat(service.facts.all(Fact.CASE_ANNOUNCED)).isEmpty();
    }

    @Test
    void caseThatOpensWhileTheResolvedAreListed_isNotAmongThem() {
        service.facts.beforeRead = kind -> {
            if (kind == Fact.CASE_ABOUT) {
                service.index(List.of(service.judge("bo", "health", T0)));
                assertThat(announced()).hasSize(3);
            }
        };

        assertThat(list("resolved")).isEmpty();
        assertThat(list("open")).hasSize(3);
    }

    @Test
    void erasure_takesTheIdOutOfNotesAndTitles() {
        service.index(List.of(service.judge("bo", "ana", T0)));
        announced();
        String id = list("open").get(0).id();
        files.change(id, "c1", Json.object().put("note", "ana has complained"), "test");
        assertThat(files.about(files.all(), any -> true).toString()).containsIgnoringCase("for ana");

        service.log.now += 100;
        service.log.erase("ana");
        files.redact();
        assertThat(cases.get(id).orElseThrow().notes())
                .extracting(Case.Note::text)
                .containsExactly("█████ has complained");
        assertThat(files.about(files.all(), any -> true).toString()).doesNotContainIgnoringCase("for ana");
    }

    private List<Case> list(String state) {
        return cases.list(new Cases.Wanted(List.of(), List.of(), List.of(state), null), 0, 10)
                .items();
    }

    private List<String> announced() {
        watch.sweep(service.worker);
        return service.take(Topic.NOTICES).stream()
                .map(notice -> notice.at("/data/id").asText())
                .toList();
    }
}
