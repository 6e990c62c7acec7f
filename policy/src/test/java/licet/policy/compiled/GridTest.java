package licet.policy.compiled;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import licet.policy.json.EventJson;
import licet.policy.json.Json;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Spl;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Vocabulary;
import org.junit.jupiter.api.Test;

/** {@link AgreementTest} covers random vocabularies. This covers the built-in one, whose storage has axioms of its own. */
class GridTest {
    private static final Vocabulary VOCABULARY = Vocabulary.load(List.of());
    private final PolicyCompiler compiler = new PolicyCompiler(VOCABULARY);
    private final Random random = new Random(1);

    @Test
    void quickUsage_builtInVocabulary_appliesAndAgreesWithTrees() {
        Map<Finding, Integer> findings = new EnumMap<>(Finding.class);
        for (int i = 0; i < 1_500; i++) {
            Terms terms = terms(false);
            Usage quick = compiler.quickUsage(terms);
            Usage general = compiler.usage(terms.expression());
            assertThat(quick).as("%s", terms).isNotNull();
            assertThat(general.contradiction()).isEqualTo(Finding.NO);
            // Past 64 policies there is no bit left for the next.
            Permission permission =
                    compiler.permission(policies(i % 50 == 0 ? 60 : 5)).plus(compiler.permission(policies(i % 9)));

            assertThat(permission.covers(quick)).as("%s", terms).isEqualTo(permission.covers(general));
            assertThat(permission.covering(quick)).as("%s", terms).isEqualTo(permission.covering(general));
            assertThat(permission.gap(quick)).as("%s", terms).isEqualTo(permission.gap(general));
            findings.merge(permission.covers(quick), 1, Integer::sum);
        }
        assertThat(findings)
                .containsOnlyKeys(Finding.YES, Finding.NO)
                .allSatisfy((finding, count) -> assertThat(count).isGreaterThan(200));
    }

    @Test
    void quickUsage_termOfAnotherAttribute_isLeftToTheTrees() {
        Terms terms = terms(false).with(Attribute.DATA, new Expression.Term(Attribute.PURPOSE.top()));

        assertThat(compiler.quickUsage(terms)).isNull();
        assertThat(compiler.usage(terms.expression()).contradiction()).isEqualTo(Finding.YES);
    }

    private List<Terms> policies(int count) {
        return Stream.generate(() -> terms(true)).limit(count).toList();
    }

    private Terms terms(boolean broad) {
        Terms terms = Terms.NONE;
        for (Attribute attribute : Attribute.ALL) {
            Expression value = value(attribute);
            if (attribute == Attribute.DATA && random.nextBoolean()) {
                value = Expression.anyOf(List.of(value, value(attribute), value(attribute)));
            }
            terms = terms.with(attribute, broad && random.nextInt(3) > 0 ? attribute.any() : value);
        }
        return terms;
    }

    private Expression value(Attribute attribute) {
        List<String> classes =
                VOCABULARY
                        .hierarchy()
                        .descendants(attribute == Attribute.STORAGE ? Spl.ANY_LOCATION : attribute.top())
                        .stream()
                        .sorted()
                        .toList();
        String iri = classes.get(random.nextInt(classes.size()));
        if (attribute != Attribute.STORAGE) {
            return new Expression.Term(iri);
        }
        ObjectNode storage = Json.object().put("location", iri);
        if (random.nextBoolean()) {
            storage.putObject("days").put("min", random.nextInt(1, 4)).put("max", random.nextInt(4, 8));
        }
        return EventJson.within(Json.object().put("userID", "ana").set("storage", storage))
                .terms()
                .get(attribute);
    }
}
