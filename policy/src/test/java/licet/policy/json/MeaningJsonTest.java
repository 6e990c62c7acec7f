package licet.policy.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import licet.policy.Engine;
import licet.policy.model.Version;
import licet.policy.timeline.Timeline;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeaningJsonTest {
    private static final Engine ENGINE = Engine.builtIn("compiled");

    /** Versions are separated by semicolons, and {@code <purpose>} stands for a policy. The last version is described. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'simplePolicies': [<news>] | Consent given | granted
            'simplePolicies': [<news>]; 'simplePolicies': [<news>] | Consent confirmed | kept
            'simplePolicies': [<news>]; 'simplePolicies': [<current>] | Consent given | granted
            'simplePolicies': [<current>]; 'simplePolicies': [<news>] | Consent withdrawn | ended kept
            'simplePolicies': [<news>]; 'simplePolicies': [<arts>] | Consent changed | granted ended
            'simplePolicies': [<news>, <arts>]; 'simplePolicies': [<arts>] | Consent withdrawn | ended kept
            'consentID': 'a', 'simplePolicies': [<news>]; 'simplePolicies': [] | All consent withdrawn | ended
            'simplePolicies': [<news>]; 'withdraws': [{'purpose': 'current'}] | Consent withdrawn | withdrawn ended
            'consentID': 'a', 'objections': [{'purpose': 'news'}]; 'consentID': 'a' | Objection lifted | lifted
            'consentID': 'a', 'simplePolicies': [<news>]; 'consentID': 'a', 'objections': [<arts>] | Consent withdrawn, and objection recorded | ended objected
            """)
    void lastVersion_isDescribedByWhatItChanged(String history, String title, String kinds) {
        List<Version> versions = new ArrayList<>();
        for (String members : history.split(";", -1)) {
            String json = ("{'userID': 'ana', " + members + "}")
                    .replaceAll(
                            "<(\\w+)>",
                            "{'data': 'anydata', 'processing': 'collect', 'purpose': '$1', 'recipient': 'ours', 'storage': 'eu'}")
                    .replace('\'', '"');
            versions.add(ENGINE.version(
                    Version.Kind.CONSENT,
                    Json.parse(json),
                    Arrival.of(1_709_251_200_000L + versions.size(), "test"),
                    warning -> {}));
        }
        JsonNode shown = new MeaningJson(ENGINE.vocabulary())
                .show(ENGINE.judge().meanings(Timeline.of(versions)).get(versions.size() - 1));

        assertThat(shown.at("/meaning/title").asText()).isEqualTo(title);
        assertThat(shown.at("/meaning/changes").findValuesAsText("kind")).containsExactly(kinds.split(" ", -1));
    }
}
