package licet.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import licet.policy.model.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JsonRecordsTest {
    private static final String GOOD = "{\"userID\": \"ana\"}";

    static Stream<String> badRecords() {
        return Stream.of(
                "null",
                "garbage",
                "{\"userID\": \"an",
                "{\"userID\": \"ana\"",
                "{\"userID\": \"ana\", \"data\": [",
                "{\"userID\": \"ana\", \"data\":",
                "{\"userID\": ana}",
                "{\"userID\": \"a\", \"userID\": \"b\"}",
                "{\"userID\": \"ana\"}, \"evidence\": {\"userID\": \"bob\"}}",
                "{\"userID\": \"" + "a".repeat(3 * Limits.RECORD_BYTES) + "\"}",
                "{\"data\": " + "[".repeat(100_000) + "]".repeat(100_000) + "}");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("badRecords")
    void read_badRecord_isReportedByLineAndTheOthersGoThrough(String bad) {
        for (String input : List.of("\n%1$s\n%2$s\n%1$s\n%1$s\n", "[\n  %1$s,\n  %2$s,\n  %1$s,\n  %1$s\n]")) {
            Read read = Read.events(input.formatted(GOOD, bad));

            assertThat(read.lines).containsExactly(2L, 4L, 5L);
            assertThat(read.refusals).singleElement().asString().startsWith("3: ");
        }
    }

    @Test
    void read_listOnOneLine_skipsOnlyItsBadMembers() {
        Read read = Read.events(
                "[%1$s, null, {\"a\": tru}, [1], {\"a\": \"%2$s\"}, %1$s]".formatted(GOOD, "é".repeat(600_000)));

        assertThat(read.events).hasSize(2);
        assertThat(read.refusals).hasSize(4);
        assertThat(read.refusals.get(0)).isEqualTo("1: expected a JSON object, found \"null\"");
        assertThat(read.refusals.get(3)).isEqualTo("1: the record is larger than the limit of 1048576 bytes");
    }

    @Test
    void read_prettyPrinted_namesTheLineOfTheError() {
        Read read = Read.events("""
                {
                  "userID": "ana"
                }
                {
                  "userID": "bob"
                  "data": "health"
                }
                {"userID": "cleo", "data": [
                {"allOf": ["health"]}]}
                """);

        assertThat(read.lines).containsExactly(1L, 8L);
        assertThat(read.refusals)
                .singleElement()
                .asString()
                .startsWith("4: not valid JSON")
                .endsWith("(line 6); lines 4 to 7 were skipped");
    }

    @Test
    void read_strayBracket_makesNoWithdrawal() {
        Read read = Read.consents("""
                {
                  "userID": "ana" }
                  "evidence":
                    {"userID": "bob"}
                }
                """);

        assertThat(read.versions).isEmpty();
        assertThat(read.refusals)
                .containsExactly("1: not valid JSON: more follows the end of the record; lines 1 to 5 were skipped");
    }

    @Test
    void read_listThatIsNotClosed_saysSo() {
        assertThat(Read.events("[" + GOOD + ",").refusals)
                .containsExactly("1: the list is not closed, so the input may have been cut short");
    }

    @Test
    void read_evidenceInJsonLd_isStillJson() {
        assertThat(Read.consents("{\"evidence\": {\"@context\": \"x\"}, \"userID\": \"ana\"}")
                        .identities())
                .hasSize(1);
    }
}
