package licet.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.json.RandomVersions;
import licet.policy.model.Event;
import licet.policy.model.Limits;
import licet.policy.model.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableRecordsTest {
    private static final String[] TOOL = {
        "columns", "userID=E-mail,purpose=Topic,status=State,timestamp=Changed,evidence=Form",
        "defaults", "data=svd:Online|svd:Profile,processing=spl:AnyProcessing,recipient=ours,storage=eu",
        "values", "Newsletter=svpu:News,Ja=granted",
        "timeFormat", "dd/MM/yyyy HH:mm",
        "timeZone", "Europe/Brussels"
    };

    @ParameterizedTest
    @ValueSource(strings = {",", ";", "\t"})
    void read_asSavedByPeople_givesTheSameEvent(String delimiter) {
        Read read = Read.events("""
                Export "March~~
                ~~
                 DAYS ~Storage~ User ID ~event_id~Application~Type~ Data~purposeCollection~Timestamp~

                30.0~ eu ~\u00A0jürgen ~e1~coach~Sharing~ "health, location" ~Health~2024-03-30 09:11:47.758+01:00~
                ~~~~
                """.replace("~", delimiter));

        assertThat(read.identities()).isEqualTo(Read.events(Samples.EVENT).identities());
        assertThat(read.lines).containsExactly(5L);
        assertThat(read.warnings).singleElement().asString().endsWith("stands above the header, and was skipped");
    }

    @Test
    void read_whatEventCsvWrote_givesTheSameEvents() {
        List<Event> events =
                Stream.generate(new RandomVersions(2)::event).limit(1_000).toList();
        String table = Samples.csv(events);
        Read read = Read.events(table);

        assertThat(read.refusals).isEmpty();
        assertThat(read.events).isEqualTo(events);
        assertThat(table).contains(",'=SUM(A1),").doesNotContain(",=SUM");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            who,what~ana,health # 1: found no JSON, RDF or table header with "userID"
            userID,data,Data~ana,a,b # 1: the columns "data" and "Data" both hold data
            userID,purpose,dat~ana,news,1 # 1: unknown column "dat" (did you mean "data"?)
            userID,data~ana,health,location # 2: the row has 3 cells, but the header has 2
            userID,data,purpose~ana,health # 2: the row has 2 cells, but the header has 3; it may have been cut short
            userID,data~ana,"health~bob,health # 2: a quoted cell is never closed
            userID,timestamp~ana,12/03/2024 # 2: timestamp: "12/03/2024" does not show whether the day or the month
            userID,timestamp~ana,2024-03-12 09:30 # 2: timestamp: "2024-03-12 09:30" has no time zone
            userID,timestamp~ana,1.71179E+12 # 2: timestamp: "1.71179E+12" was rounded by a spreadsheet
            userID,timestamp~ana,45381.34 # 2: timestamp: "45381.34" would be before 2000
            """)
    void read_ambiguous_namesTheCause(String table, String message) {
        Read read = Read.events(table.replace('~', '\n'));

        assertThat(read.events).isEmpty();
        assertThat(read.refusals).singleElement().asString().startsWith(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            userID,purpose,until~ana,news,2030~ # 1: unknown column "until"; map with --column
            userID,purpose~ana,~ # 2: the row states no policy
            userID,purpose,status~ana,news,granted~ # 2: simplePolicies[0]: "data" is missing
            userID,purpose,status~ana,news,unsure~ # 2: status: "unsure" under "status" is not clearly
            userID,purpose,status~ana,news,-1~ # 2: status: "-1" under "status" is not clearly
            status,userID~withdrawn,an # 2: the last row has no line break, so its userID may have been cut short
            """)
    void read_doubtfulConsent_isRefused(String table, String message) {
        Read read = Read.consents(table.replace('~', '\n'));

        assertThat(read.versions).isEmpty();
        assertThat(read.refusals).singleElement().asString().startsWith(message);
    }

    @Test
    void read_daysAndTimesSavedAsNumbers_areUnderstood() {
        assertThat(Read.events("userID,days,timestamp\n1001,3.0E+01,\"1,711,786,305,133\"\n")
                        .identities())
                .isEqualTo(Read.events("userID,days,timestamp\n1001,30,1711786305133\n")
                        .identities());
    }

    @Test
    void read_yesUnderANegativeHeading_isNotAGrant() {
        String table = "userID,purpose,Opted out\nana,news,yes\n";

        assertThat(Read.consents(table, "columns", "status=Opted out").refusals)
                .singleElement()
                .asString()
                .contains("is not clearly");
        assertThat(Read.consents(table, "columns", "status=Opted out", "values", "yes=withdrawn").versions)
                .singleElement()
                .matches(Version::isScopedWithdrawal);
    }

    @Test
    void read_consentToolsExport_makesAConsentOfEachPurpose() {
        Read read = Read.consents("""
                E-mail;Topic;State;Changed;Form
                ana@example.org;Newsletter|Marketing;Ja;01/03/2024 10:00;signup
                ana@example.org;news;Opted-out;02/03/2024 10:00;
                """, TOOL);
        String grant = """
                {"userID": "ana@example.org", "consentID": "%1$s", "timestamp": "2024-03-01T09:00:00Z", "evidence": {"Form": "signup"},
                 "simplePolicies": [{"data": ["online", "profile"], "processing": "anyprocessing", "purpose": "%1$s",
                  "recipient": "ours", "storage": "eu"}]}
                """;
        String withdrawal =
                "{\"userID\": \"ana@example.org\", \"withdraws\": [{\"purpose\": \"news\"}], \"timestamp\": \"2024-03-02T09:00:00Z\"}";

        assertThat(read.identities())
                .isEqualTo(Read.consents(grant.formatted("svpu:News") + grant.formatted("svpu:Marketing") + withdrawal)
                        .identities());
    }

    @Test
    void read_rowsOfOneVersion_areJoinedUnlessFarApart() {
        String header = "userID,timestamp,data,processing,purpose,recipient,storage\n";
        IntFunction<String> row = i -> "u" + i + ",1700000000,health,analyse,news,ours,eu\n";
        String again = row.apply(0).replace("news", "marketing");
        String many = IntStream.range(0, 30_000).mapToObj(row).collect(Collectors.joining());

        assertThat(Read.consents(header + row.apply(0) + row.apply(1) + again).versions)
                .extracting(version -> version.policies().size())
                .containsExactly(2, 1);
        assertThat(Read.consents(header + many + again).refusals)
                .containsExactly(
                        "30002: an earlier row of the same version lies too far above; sort the table by userID");
    }

    @Test
    void read_oversizedRow_stopsThere() {
        Read read = Read.events("userID,data\nana,health\nbob,\"" + "x".repeat(2 * Limits.RECORD_BYTES));

        assertThat(read.lines).containsExactly(2L);
        assertThat(read.refusals).singleElement().asString().startsWith("3: the record is larger than the limit");
    }
}
