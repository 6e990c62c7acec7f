package licet.benchmarks.stc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import licet.generator.Scenario;
import licet.generator.Shape;
import licet.policy.Engine;
import licet.policy.OfflineJudge;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.ResultJson;
import licet.policy.model.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictVerifierTest {
    private static final Engine ENGINE = Engine.builtIn("compiled");

    private final SubtaskTraffic traffic = new SubtaskTraffic(
            ENGINE.vocabulary(),
            SubtaskCatalogueTest.settings(1, false, false),
            3,
            new SubtaskLoad(1, 5, 0.5, 0, 0, 0));
    private final VerdictVerifier verdicts = new VerdictVerifier(traffic, 10, 4, true, event -> {});

    @Test
    void results_countOnce_andOnlyTheRunsOwn() {
        assertThat(Stream.of(10, 13, 13, 9, 14, 11, 12).map(number -> verdicts.take(result(number))))
                .containsExactly(0L, 3L, VerdictVerifier.NONE, VerdictVerifier.NONE, VerdictVerifier.NONE, 1L, 2L);
        assertThat(verdicts.distinct()).isEqualTo(4);
        assertThat(verdicts.permitted()).isEqualTo(2);
        assertThatCode(verdicts::requireRight).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({"permitted, not-covered", "'\"compliant\":true', '\"compliant\":false'"})
    void verdict_thatIsWrong_failsTheRun_evenInARepeat(String right, String wrong) {
        verdicts.take(result(10));
        verdicts.take(result(10).replace(right, wrong));

        assertThatThrownBy(verdicts::requireRight).hasMessageContaining("1 wrong verdicts");
    }

    @Test
    void backlog_countsAsGrowing_onlyIfItStaysUp() {
        assertThat(StreamMeasurement.growth("backlog", List.of(0.1, 0.6, 1.1, 1.6, 2.1, 2.6, 3.1, 3.6), 1))
                .contains("the backlog grew from 0.10 s to 3.10 s");
        assertThat(StreamMeasurement.growth("backlog", List.of(0.1, 0.1, 0.1, 9.0, 4.0, 0.1, 0.1, 0.1), 1))
                .isEmpty();
    }

    private String result(int number) {
        Arrival arrival = Arrival.of(Scenario.START, "test");
        OfflineJudge ledger = new OfflineJudge(ENGINE);
        ledger.add(ENGINE.version(
                Version.Kind.CONSENT,
                Json.parse(Shape.json(traffic.scenario).consent(0, 0, Scenario.START)),
                arrival,
                warning -> {}));
        return VerdictVerifier.text(ResultJson.write(ledger.judge(
                ENGINE.event(Json.parse(traffic.record("any", number).value()), arrival, warning -> {}), 0)));
    }
}
