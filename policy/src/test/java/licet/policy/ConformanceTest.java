package licet.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.model.Version;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("conformance")
class ConformanceTest {
    @ParameterizedTest
    @CsvSource({"cases,compiled", "cases,hermit", "special-generator,compiled", "special-generator,hermit"})
    void judge_givesTheExpectedVerdicts(String name, String reasoner) throws IOException {
        Path folder = Conformance.path(name);
        Arrival arrival = Arrival.of(System.currentTimeMillis(), "test");
        try (Engine engine = Engine.builtIn(reasoner)) {
            OfflineJudge ledger = new OfflineJudge(engine);
            for (Version.Kind kind : Version.Kind.values()) {
                Path file = folder.resolve(kind.key() + "s.jsonl");
                for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
                    ledger.add(engine.version(kind, Json.parse(line), arrival, warning -> {}));
                }
            }
            List<JsonNode> results = new ArrayList<>();
            for (String line : Files.readAllLines(folder.resolve("events.jsonl"))) {
                results.add(engine.show(ledger.judge(engine.event(Json.parse(line), arrival, warning -> {}), 0)));
            }

            assertThat(results.stream().map(Conformance::row))
                    .containsExactlyElementsOf(Conformance.expected(name + "/expected.tsv"));
            assertThat(results)
                    .allMatch(result -> result.get("reasoner").asText().equals(reasoner));
        }
    }
}
