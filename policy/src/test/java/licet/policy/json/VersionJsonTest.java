package licet.policy.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionJsonTest {
    private static final Arrival ARRIVAL = Arrival.of(1_800_000_000_000L, "test");
    private static final String FOUR =
            "'processing': 'analyse', 'purpose': 'news', 'recipient': 'ours', 'storage': 'eu'";

    private final List<String> warnings = new ArrayList<>();

    private static JsonNode json(String fields) {
        return Json.parse(
                ("{'userID': 'ana', " + fields + "}").replace("FOUR", FOUR).replace('\'', '"'));
    }

    private Version read(String fields) {
        return VersionJson.read(Version.Kind.CONSENT, json(fields), ARRIVAL, warnings::add);
    }

    /** Identities are stored, so these values must never change. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "'simplePolicies': [{'data': 'health', FOUR}, {'data': 'online', '_id': 1, FOUR}], 'evidence': {'a': 1, 'b': 2}",
                "'simplePolicies': [{'_id': 1, 'data': 'svd:Online', FOUR}, {'dataCollection': ['health'], FOUR}], 'evidence': {'b': 2, 'a': 1}, 'recordedBy': 'x'"
            })
    void identity_howeverSpelt_isPinned(String fields) {
        Version version = read(
                "'timestamp': 1700000000, 'expires': 1900000000, 'consentID': 'c', 'objections': [{'purpose': 'marketing'}], "
                        + fields);

        assertThat(version.identity()).isEqualTo("259fe8cb08506bf4f3db43470eb46270");
    }

    @ParameterizedTest
    @EnumSource
    void readOwn_givesWhatWasWritten(Version.Kind kind) {
        RandomVersions random = new RandomVersions(5);
        for (int i = 0; i < 300; i++) {
            Version version = random.next(kind);
            assertThat(readBack(version)).isEqualTo(version);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'simplePolicys': [] | unknown key "simplePolicys"; did you mean "simplePolicies"?
            'simplePolicies': {} | simplePolicies: expected a list, found an object
            'simplePolicies': [{FOUR}] | simplePolicies[0]: "data" is missing; to allow any, write spl:AnyData
            'simplePolicies': [{'data': 'x', FOUR, 'legalBasis': 'contract'}] | simplePolicies[0].legalBasis: only an application
            'simplePolicies': [{'data': 'x', FOUR}], 'timestamp': 1800000301 | timestamp: 2027-01-15T08:05:01Z is more than five minutes ahead
            'simplePolicies': [{'data': 'x', FOUR}], 'expires': 1700000000 | expires: 2023-11-14T22:13:20Z is not after
            'objections': [{'purpose': 'x'}] | a record with objections needs a "consentID"
            'objections': [{}] | objections[0]: names no attribute
            """)
    void read_doubtful_namesTheFieldAndTheCause(String fields, String message) {
        assertThatThrownBy(() -> read(fields)).isInstanceOf(Refusal.class).hasMessageStartingWith(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'soon'", "1900000000"})
    void read_withdrawalWithABadTime_landsOnReceipt(String time) {
        assertThat(read("'timestamp': " + time))
                .isEqualTo(Version.withdrawal(Version.Kind.CONSENT, "ana", null, ARRIVAL.at(), "test"));
        assertThat(warnings).singleElement().asString().endsWith("; it takes effect now");
    }

    @Test
    void unreadable_keepsWhatCanBeReadAndIsNoWithdrawal() {
        Version version =
                VersionJson.unreadable(json("'consentID': 'c', 'timestamp': 1700000000, 'simplePolicies': 1"), ARRIVAL);

        assertThat(version)
                .extracting(Version::owner, Version::consentId, Version::timestamp, Version::grants, Version::withdraws)
                .containsExactly("ana", "c", 1_700_000_000_000L, false, List.of());
        assertThat(VersionJson.unreadable(null, ARRIVAL)).isNull();
    }

    private static Version readBack(Version version) {
        byte[] bytes = VersionJson.write(version);
        return VersionJson.readOwn(bytes, 0, bytes.length);
    }
}
