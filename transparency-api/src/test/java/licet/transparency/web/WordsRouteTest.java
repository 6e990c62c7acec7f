package licet.transparency.web;

import static licet.subjects.MemoryLog.ENGINE;
import static licet.subjects.MemoryLog.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import licet.policy.json.PlainWords;
import licet.policy.language.Languages;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsRouteTest {
    @Test
    void list_isAChoiceInAPolicy_andASumInAUse() {
        String stated = "{'purpose': ['svpu:Charity', 'svpu:Health', 'svpu:News']}";

        assertThat(words("en", "{'policy': " + stated + "}"))
                .isEqualTo(new WordsRoute.Words(
                        "Use of data for charity, health or news", "", Map.of("purpose", "charity, health or news")));
        assertThat(words("en", "{'use': " + stated + "}").headline())
                .isEqualTo("Use of data for charity, health and news");
    }

    @Test
    void conditions_areInTheReadersLanguage() {
        String item = "{'policy': {'storage': {'location': 'svl:EU', 'days': 30}}}";

        assertThat(words("en", item).conditions()).startsWith("Storage: ").endsWith(", for up to 30 days");
        assertThat(words("de", item).conditions()).contains("30 Tage");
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
