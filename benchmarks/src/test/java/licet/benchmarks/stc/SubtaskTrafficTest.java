package licet.benchmarks.stc;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import licet.policy.json.Json;
import licet.policy.vocabulary.Vocabulary;
import org.junit.jupiter.api.Test;

class SubtaskTrafficTest {
    /** Licet refuses a time before 2000, and an event that is dated more than a day ahead. */
    @Test
    void events_ofEverySubtaskAtFullSize_areDatedInMarch2024() {
        BenchSettings settings = SubtaskCatalogueTest.settings(1, false, false);
        Vocabulary vocabulary = Vocabulary.load(List.of());
        for (Subtask subtask : SubtaskCatalogueTest.select(settings, "all", "targets")) {
            SubtaskLoad load = subtask.load();
            SubtaskTraffic traffic = new SubtaskTraffic(vocabulary, settings, 1, load);
            traffic.reserve(load.events());
            traffic.startClock(Math.max(1, load.rate()));
            long streamed = (long) (load.rate() * subtask.duration().toSeconds());

            for (long number : List.of(0L, Math.max(0, load.events() - 1), load.events() + streamed)) {
                long time = Json.parse(traffic.record("any", number).value())
                        .get("timestamp")
                        .asLong();
                assertThat(Instant.ofEpochMilli(time))
                        .as(subtask.name())
                        .isBetween(Instant.parse("2024-03-01T00:00:00Z"), Instant.parse("2024-04-01T00:00:00Z"));
            }
        }
    }
}
