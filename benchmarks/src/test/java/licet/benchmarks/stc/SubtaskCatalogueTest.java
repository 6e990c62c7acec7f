package licet.benchmarks.stc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import licet.generator.Recipe;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubtaskCatalogueTest {
    static BenchSettings settings(double scale, boolean quick, boolean paper) {
        return new BenchSettings(
                scale,
                null,
                Duration.ZERO,
                quick,
                paper,
                1,
                Recipe.Drawing.RANDOM,
                Recipe.Spread.UNIFORM,
                List.of("-Xmx1g"),
                List.of(),
                null);
    }

    static List<Subtask> select(BenchSettings settings, String... names) {
        return new SubtaskCatalogue(settings).select(List.of(names));
    }

    @ParameterizedTest
    @CsvSource({
        "C-T1-5, 1000, 30, 100, 0", "C-T2-5, 1000000, 5, 100000, 0", "c-t4-5, 1000, 5, 10000, 0",
                "C-T5-3, 10000, 5, 0, 10000000",
        "T-T2-1, 100, 5, 0, 500000000", "T-T3-5, 1000, 5, 0, 10000000000", "T-T4-4, 1000, 5, 1000, 500000000",
                "C-T5-1x10, 100, 5, 0, 100000"
    })
    void subtask_hasTheReportsSize(String name, int users, int policies, double rate, long events) {
        assertThat(select(settings(1, false, false), name)).singleElement().satisfies(subtask -> {
            assertThat(subtask.load()).isEqualTo(new SubtaskLoad(users, policies, null, 0, rate, events));
            assertThat(subtask.shrunk()).isFalse();
        });
    }

    @Test
    void scale_shrinksUsersAndEvents_andSaysSo() {
        List<Subtask> subtasks = select(settings(0.01, false, false), "C-T2-5", "C-T5-4", "C-T1-1");

        assertThat(subtasks)
                .extracting(Subtask::load)
                .containsExactly(
                        SubtaskLoad.stream(10_000, 5, 1_000),
                        SubtaskLoad.stored(1_000, 5, 1_000_000),
                        SubtaskLoad.stream(1_000, 1, 100));
        assertThat(subtasks).extracting(Subtask::label).containsExactly("10K", "1M", "1");
        assertThat(subtasks).extracting(Subtask::shrunk).containsExactly(true, true, false);
    }

    @Test
    void scale_leavesTheUsersThatATargetIsAbout() {
        assertThat(select(settings(0.01, false, false), "users", "sustained-2"))
                .allMatch(subtask -> subtask.load().users() == 100_000);
    }

    @Test
    void quick_keepsEverySubtask() {
        assertThat(select(settings(1, true, false), "all", "C-T1"))
                .hasSize(9 * 5 + 1 + 10 + 3)
                .allMatch(subtask -> subtask.shrunk() && subtask.load().events() <= 40_000);
    }

    @Test
    void paper_usesHermitAndTheirCheckers() {
        List<Subtask> subtasks = select(settings(1, false, true), "C-T1-2", "C-T4-2");

        assertThat(subtasks)
                .allMatch(subtask ->
                        subtask.layout().usesHermit() && subtask.duration().toMinutes() == 20);
        assertThat(subtasks).extracting(subtask -> subtask.layout().checkers()).containsExactly(5, 10);
    }

    @Test
    void name_thatIsUnknown_getsAHint() {
        assertThatThrownBy(() -> select(settings(1, false, false), "latancy"))
                .hasMessageContaining("did you mean \"latency\"");
    }

    @Test
    void jobs_tooLargeForTheDisk_areNamed() {
        assertThatThrownBy(() ->
                        StcBench.requireRoom(select(settings(1, false, false), "C-T5"), Duration.ZERO, 50e9, "here"))
                .hasMessageContainingAll("C-T5-4 needs", "C-T5-5 needs", "here has 50 GB free")
                .hasMessageNotContaining("C-T5-3");
    }

    @Test
    void slowStream_whoseEventsTakeTwoKilobytesEach_isRefusedByASmallerDisk() {
        assertThatThrownBy(() ->
                        StcBench.requireRoom(select(settings(1, false, false), "C-T4-4"), Duration.ZERO, 3.6e9, "here"))
                .hasMessageContaining("C-T4-4 needs");
    }

    @Test
    void ingestion_whoseWarmUpWritesAsFastAsItsTurns_needsRoomForBoth() {
        List<Subtask> subtasks = select(settings(1, false, false), "ingestion");

        StcBench.requireRoom(subtasks, Duration.ZERO, 20e9, "here");

        assertThatThrownBy(() -> StcBench.requireRoom(subtasks, Duration.ofSeconds(30), 20e9, "here"))
                .hasMessageContaining("ingestion needs");
    }
}
