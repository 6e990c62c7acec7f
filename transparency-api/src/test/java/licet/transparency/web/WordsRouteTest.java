package licet.transparency.web;

import static licet.subjects.MemoryLog.ENGINE;
import static licet.subjects.MemoryLog.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import licet.policy.json.PlainWords;
import licet.policy.json.PolicyJson;
import licet.policy.language.Languages;
import licet.policy.model.Attribute;
import licet.policy.vocabulary.Vocabulary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsRouteTest {
    @Test
    void list_isAChoiceInAPolicy_andASumInAUse() {
        String stated = "{'purpose': ['svpu:Charity', 'svpu:Health', 'svpu:News']}";

        assertThat(words("en", "{'policy': " + stated + "}"))
                .isEqualTo(new WordsRoute.Words(
                        "Use of data for charity, health or news",
                        "",
                        Map.of("purpose", "charity, health or news"),
                        null));
        assertThat(words("en", "{'use': " + stated + "}").headline())
                .isEqualTo("Use of data for charity, health and news");
    }

    @Test
    void conditions_areInTheReadersLanguage() {
        String item = "{'policy': {'storage': {'location': 'svl:EU', 'days': 30}}}";

        assertThat(words("en", item).conditions()).startsWith("Storage: ").endsWith(", for up to 30 days");
        assertThat(words("de", item).conditions()).contains("30 Tage");
    }

    @Test
    void valueThatCannotBeRead_hasItsProblem_andOwlIsNotParsed() {
        assertThat(words("en", "{'use': {'storage': {'days': 1.5}}}").problem())
                .isEqualTo("storage.days: expected a whole number, found 1.5");
        assertThat(words("en", "{'use': {'data': {'owl': '('}}}").headline())
                .isEqualTo("Use of a condition written in OWL");
    }

    @Test
    void bareNameOfAUsersVocabulary_hasItsLabel(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("own.ttl"), """
                @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
                <https://example.org/LoyaltyProgramme> a <http://www.w3.org/2002/07/owl#Class> ; rdfs:label "Bonus points" ;
                  rdfs:subClassOf <http://www.specialprivacy.eu/vocabs/purposes#Marketing> .
                """);
        PlainWords words = new PlainWords(Vocabulary.load(List.of(file)));

        assertThat(WordsRoute.of(json("{'policy': {'purpose': 'LoyaltyProgramme'}}"), words)
                        .headline())
                .isEqualTo("Use of data for bonus points");
        assertThat(words.members(PolicyJson.readTerms(json("{'purpose': 'LoyaltyProgramme'}")), Attribute.PURPOSE))
                .containsExactly("Bonus points");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "3", "{'use': 'x'}", "{'data': 'location'}", "{'use': {}, 'policy': {}}"})
    void otherShape_isRefused(String item) {
        assertThatThrownBy(() -> words("en", item)).hasMessageContaining("either a \"policy\" or a \"use\"");
    }

    private static WordsRoute.Words words(String language, String item) {
        return WordsRoute.of(json(item), new PlainWords(ENGINE.vocabulary(), Languages.BUILT_IN.choose(language)));
    }
}
