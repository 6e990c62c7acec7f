package licet.benchmarks.micro;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import licet.policy.model.Expression;
import licet.policy.owl.PolicyPair;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import org.junit.jupiter.api.Test;

class PreparedPairsTest {
    @Test
    void everyMethod_countsTheSameCoveredPairs() {
        List<PolicyPair> pairs = Stream.of("svd:Derived", "svd:Profile", "svd:Health")
                .map(consent -> new PolicyPair(Path.of("consent"), term("svd:Profile"), term(consent)))
                .toList();

        try (PreparedPairs prepared = new PreparedPairs(pairs, Vocabulary.load(List.of()))) {
            assertThat(List.of(prepared.compiled(), prepared.compiling(), prepared.hermit()))
                    .containsOnly(2);
            assertThat(List.of(prepared.agreements(), prepared.onFastPath())).containsOnly(3L);
        }
    }

    private static Expression term(String name) {
        return new Expression.Term(Spelling.iri(name));
    }
}
