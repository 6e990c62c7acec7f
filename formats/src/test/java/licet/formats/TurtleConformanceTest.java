package licet.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import licet.formats.input.InputOptions.Content;
import licet.policy.Conformance;
import licet.policy.Engine;
import licet.policy.OfflineJudge;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("conformance")
class TurtleConformanceTest {
    @ParameterizedTest
    @ValueSource(strings = {"compiled", "hermit"})
    void judge_generatorsTurtle_givesTheExpectedVerdicts(String reasoner) throws IOException {
        Path folder = Conformance.path("special-generator");
        Read consents = Read.of(Content.CONSENTS, Files.readAllBytes(folder.resolve("consents.ttl")));
        Read events = Read.of(Content.EVENTS, Files.readAllBytes(folder.resolve("events.ttl")));
        assertThat(consents.identities()).hasSize(20);
        assertThat(events.warnings).isEmpty();
        assertThat(events.events)
                .allMatch(event ->
                        event.application() != null && event.terms().missing().isEmpty());

        try (Engine engine = Engine.builtIn(reasoner)) {
            OfflineJudge ledger = new OfflineJudge(engine);
            consents.versions.forEach(ledger::add);
            assertThat(events.events.stream().map(event -> Conformance.row(engine.show(ledger.judge(event, 0)))))
                    .containsExactlyElementsOf(Conformance.expected("special-generator/expected-ttl.tsv"));
        }
    }
}
