package licet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import licet.formats.csv.EventCsv;
import licet.formats.input.InputOptions.Content;
import licet.policy.model.Event;
import licet.policy.model.Terms;
import licet.policy.model.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table means what the same records mean in JSON, and nothing in it is guessed where a wrong guess would permit. */
class TableRulesTest {
    private static final String DEFAULTS = "data=online,processing=analyse,recipient=ours,storage=eu";

    private static String text(String shorthand) {
        return shorthand.replace('~', '\n').replace('\'', '"').replace("NOON", "2025-05-06T12:00:00Z") + "\n";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            purpose,status~news|admin,opted out # 'withdraws': [{'purpose': 'svpu:News'}, {'purpose': 'svpu:Admin'}]
            purpose,status,consentID~news,revoked, # 'withdraws': [{'purpose': 'news'}]
            purpose,status,consentID~news,revoked,NULL # 'withdraws': [{'purpose': 'news'}]
            purpose,status,consentID~news,revoked,form # 'consentID': 'form'
            purpose,Opt-in~'{news,admin}',f # 'withdraws': [{'purpose': 'news'}, {'purpose': 'admin'}]
            purpose,status~NULL,revoked # 'simplePolicies': []
            purpose,status~null,revoked # 'simplePolicies': []
            purpose,status~\\N,revoked # 'simplePolicies': []
            purpose,withdraws~,'[{''data'': ''health''}]' # 'withdraws': [{'data': 'health'}]
            """)
    void read_withdrawnRow_isTheRecordThatItMeans(String columns, String fields) {
        Read read = Read.consents(text("userID,timestamp," + columns.replace("~", "~eva,NOON,")), "defaults", DEFAULTS);

        assertThat(read.identities())
                .hasSize(1)
                .isEqualTo(Read.consents(text("{'userID': 'eva', 'timestamp': 'NOON', " + fields + "}"))
                        .identities());
    }

    @ParameterizedTest
    @CsvSource({"Consent, Yes, true", "granted, t, true", "is_subscribed, 0, false", "Opt in, FALSE, false"})
    void read_yesOrNoUnderAKnownHeading_isUnderstood(String heading, String cell, boolean grants) {
        Read read = Read.consents(text("userID,purpose," + heading + "~eva,news," + cell), "defaults", DEFAULTS);

        assertThat(read.versions).extracting(Version::grants).containsExactly(grants);
    }

    @ParameterizedTest
    @CsvSource({"status, 1", "Bounced, no", "No consent, yes", "consent_required, t", "Suppression, active"})
    void read_yesOrNoUnderAnotherHeading_needsItsMeaning(String heading, String cell) {
        String table = text("userID,purpose," + heading + "~eva,news," + cell);
        String column = "status=" + heading;

        assertThat(Read.consents(table, "defaults", DEFAULTS, "columns", column).refusals)
                .singleElement()
                .asString()
                .contains("--value");
        assertThat(Read.consents(table, "defaults", DEFAULTS, "columns", column, "values", cell + "=granted").versions)
                .singleElement()
                .matches(Version::grants);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "NULL", "20214", "20250506", "202505061200", "20250506120000", "20250506120000123"})
    void read_unreadableTime_refusesGrantsAndEventsButNotWithdrawals(String time) {
        Read read = Read.consents(
                text("userID,timestamp,purpose,status~eva,%s,news,granted~eva,%<s,news,withdrawn".formatted(time)),
                "defaults",
                DEFAULTS);

        assertThat(read.refusals).singleElement().asString().startsWith("2: timestamp: ");
        assertThat(read.versions)
                .singleElement()
                .matches(Version::isScopedWithdrawal)
                .extracting(Version::timestamp)
                .isEqualTo(Read.NOW);
        assertThat(read.warnings).singleElement().asString().endsWith("it takes effect now");
        assertThat(Read.events(text("userID,timestamp~eva," + time)).refusals)
                .singleElement()
                .asString()
                .startsWith("2: timestamp: ");
    }

    @Test
    void read_expiryInTheDigitsOfADate_isRefused() {
        assertThat(Read.consents(text("userID,purpose,expires~eva,news,20250506120000"), "defaults", DEFAULTS).refusals)
                .singleElement()
                .asString()
                .contains("expires", "--time-format");
    }

    @ParameterizedTest
    @ValueSource(strings = {"4711.0", "4711,00", "4,711", "4.711", "4.71123E+11", "4.7e11", "5E+11"})
    void read_subjectSavedAsANumber_isRefused(String id) {
        assertThat(Read.consents(text("userID;status~" + id + ";withdrawn")).refusals)
                .singleElement()
                .asString()
                .contains(id, "spreadsheet");
        assertThat(Read.events(text("userID;data~" + id + ";health")).refusals)
                .singleElement()
                .asString()
                .contains(id, "spreadsheet");
    }

    @ParameterizedTest
    @ValueSource(strings = {"004711", "47e11", "10.0.0.1", "v1.0", "Null"})
    void read_subjectThatOnlyResemblesANumberOrANull_isKept(String id) {
        assertThat(Read.events(text("userID;data~" + id + ";health")).events)
                .extracting(Event::subject)
                .containsExactly(id);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            Time~NOON # 'timestamp': 'NOON'
            date~NOON # 'ts': 'NOON'
            @timestamp,timestamp,eventID~2020-01-01T00:00Z,NOON,e # 'timestamp': 'NOON', 'eventID': 'e'
            date,ts~2020-01-01,NOON # 'ts': 'NOON', 'date': '2020-01-01'
            data~'{health, ''my, own''}' # 'data': ['health', 'my, own']
            storage~'{''location'':''eu''}' # 'storage': 'eu'
            data,purpose~\\N,NULL # 'data': null
            trace,span,purpose,purposes~7,,news,x # 'purposes': 'x', 'trace': 7, 'purpose': 'news'
            data,purpose,storage,days,filledIn~health,news,eu,30,data|period # 'purpose': 'news', 'storage': 'eu'
            """)
    void read_event_isWhatItIsInJson(String columns, String fields) {
        assertThat(Read.events(text("userID,process," + columns.replace("~", "~eva,shop,")))
                        .identities())
                .hasSize(1)
                .isEqualTo(Read.events(text("{'userID': 'eva', 'process': 'shop', " + fields + "}"))
                        .identities());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            context~'{''purpose'': ''marketing''}' # holds the attribute "purpose"
            context.purpose~marketing # holds the attribute
            purpose,purposes~,marketing # did you mean "purpose"?
            timestamp,date~NOON,health # did you mean "data"?
            data~'{health,NULL}' # has a member that is NULL
            """)
    void read_cellThatCouldChangeTheVerdict_refusesTheEvent(String columns, String cause) {
        assertThat(Read.events(text("userID,process," + columns.replace("~", "~eva,shop,"))).refusals)
                .singleElement()
                .asString()
                .contains(cause);
    }

    @Test
    void read_applicationsCondition_isKept() {
        String table = text("process,purpose,legal basis,condition~ward,health,contract,health-care");

        assertThat(Read.of(Content.APPLICATIONS, table.getBytes(UTF_8), "defaults", DEFAULTS).versions)
                .singleElement()
                .extracting(version -> version.policies().get(0).condition().key())
                .isEqualTo("health-care");
    }

    @Test
    void read_exportOfWhatInputWouldRefuse_givesTheStoredEvent() {
        Event stored = new Event(170_000_000_000L, "NULL", "4711.0", null, null, Terms.NONE);
        String header = String.join(",", EventCsv.COLUMNS) + ",identity\n";
        String row = EventCsv.line(EventCsv.cells(stored)).strip() + "," + stored.identity() + "\n";

        assertThat(Read.events(header + row).events).isEqualTo(List.of(stored));
        assertThat(Read.events(header + row.replace("4711", "4712")).events).isEmpty();
    }
}
