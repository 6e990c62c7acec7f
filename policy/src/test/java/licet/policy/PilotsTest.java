package licet.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import licet.policy.model.Expression;
import licet.policy.owl.PolicyPair;
import licet.policy.reasoner.Reasoner;
import licet.policy.vocabulary.Vocabulary;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("conformance")
class PilotsTest {
    private static List<PolicyPair> pairs;
    private static Vocabulary vocabulary;

    @BeforeAll
    static void load() throws IOException {
        pairs = PolicyPair.under(Conformance.path("pilots"));
        vocabulary = Vocabulary.load(List.of(Conformance.path("vocabularies/special-2019")));
    }

    @ParameterizedTest
    @ValueSource(strings = {Reasoner.COMPILED, Reasoner.HERMIT})
    void against_everyPair_givesTheExpectedVerdict(String reasoner) throws IOException {
        List<String> rows = new ArrayList<>();
        int decidedByIt = 0;
        try (Engine engine =
                new Engine(vocabulary, Reasoner.named(reasoner, List.of(), vocabulary, Duration.ofMinutes(5)))) {
            Map<Expression, PolicyCheck> checks = new HashMap<>();
            for (PolicyPair pair : pairs) {
                JsonNode answer = checks.computeIfAbsent(pair.business(), business -> new PolicyCheck(engine, business))
                        .against(pair.consentFile().toString(), pair.consent());
                rows.add(pair.consentFile().getName(0) + "\t"
                        + pair.consentFile().getFileName() + "\t" + answer.get("hasConsent"));
                decidedByIt += answer.get("reasoner").asText().equals(reasoner) ? 1 : 0;
                assertThat(answer.get("reason").asText()).isIn("permitted", "not-covered");
                assertThat(answer.at("/explanation/text").asText())
                        .containsAnyOf("Covered by consent to (", "The nearest policy fails on");
            }
        }
        assertThat(rows)
                .hasSize(1_100)
                .containsExactlyInAnyOrderElementsOf(Conformance.expected("pilots/expected.tsv"));
        assertThat(decidedByIt).isGreaterThanOrEqualTo(1_089);
    }
}
