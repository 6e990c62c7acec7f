package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import licet.policy.Conformance;
import licet.system.harness.CommandRun;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
    private static final String CONSENT = """
            {"timestamp": 1700000000, "userID": "ana", "simplePolicies": [{"data": "health", "processing": "anyprocessing", \
            "purpose": "anypurpose", "recipient": "anyrecipient", "storage": "anylocation"}]}
            """;

    @TempDir
    Path folder;

    private Path consents;
    private Path events;

    @BeforeEach
    void writeFiles() throws IOException {
        consents = Files.writeString(folder.resolve("consents"), CONSENT);
        events = Files.writeString(
                folder.resolve("events"),
                "userID,data,timestamp\nana,health,1700000001\nana,location,2024-03-01 10:00\n");
    }

    @Test
    void check_violation_failsOnlyOnRequest() {
        CommandRun run = CommandRun.licet("check", "--consents", consents, "--events", events, "--time-zone", "UTC");

        assertThat(run.status()).isZero();
        assertThat(run.err()).isEmpty();
        assertThat(run.results())
                .extracting(result -> result.get("reason").asText())
                .containsExactly("permitted", "not-covered");
        assertThat(CommandRun.licet(
                                "check",
                                "--consents",
                                consents,
                                "--events",
                                events,
                                "--time-zone",
                                "UTC",
                                "--fail-on-violation")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void check_refusedRecord_namesItsLineAndJudgesTheRest() {
        CommandRun run = CommandRun.licet("check", "--consents", consents, "--events", events);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.results()).hasSize(1);
        assertThat(run.err())
                .startsWith(events + ":3: timestamp: \"2024-03-01 10:00\" has no time zone")
                .hasLineCount(1);
    }

    @Test
    void checkAndImport_fileWithNoRecord_isRefused() throws IOException {
        for (String content : new String[] {"", " \n", "[]", "userID,data\n"}) {
            Path empty = Files.writeString(folder.resolve("empty"), content);
            for (CommandRun run : new CommandRun[] {
                CommandRun.licet("check", "--consents", consents, "--events", empty, "--fail-on-violation"),
                CommandRun.licet("import", "--dry-run", "--consents", empty)
            }) {
                assertThat(run.status()).isEqualTo(2);
                assertThat(run.err()).contains(empty + ":1: the file is empty, or has no record");
            }
        }
    }

    @Test
    void check_consentsWithoutTimes_warnsOnce() throws IOException {
        Files.writeString(
                consents, CONSENT.replace("\"timestamp\": 1700000000,", "").repeat(2));
        CommandRun run = CommandRun.licet("check", "--consents", consents, "--events", events, "--time-zone", "UTC");

        assertThat(run.status()).isZero();
        assertThat(run.err())
                .startsWith(consents + ":1: warning: a version without a time takes effect now")
                .hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --applications | absent.json | licet: absent.json: no such file
            --applications | . | licet: . is a folder, not a file
            --time-zone | Mars | licet: timeZone: "Mars" is not a time zone
            --event-column | who=Email | licet: columns: "who" is not one of
            --time-zon | UTC | licet: Unknown options: '--time-zon'
            """)
    void check_badUsage_saysWhy(String option, String value, String message) {
        CommandRun run = CommandRun.licet("check", "--consents", consents, "--events", events, option, value);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).startsWith(message);
    }

    @Test
    void check_options_comeFromTheLineThenVariablesThenTheFile() throws IOException {
        Path file = Files.writeString(
                folder.resolve("licet.conf"),
                "# A comment\nconsents = " + consents + "\nevents = " + events + "\ntime-zone = +01:00\nport = 1\n");
        Map<String, String> variables = Map.of("LICET_CONFIG_FILE", file.toString(), "LICET_TIME_ZONE", "+02:00");

        assertThat(Stream.of(
                        CommandRun.licet("check", "--config-file", file),
                        CommandRun.with(variables, "check"),
                        CommandRun.with(variables, "check", "--time-zone", "+03:00")))
                .extracting(run -> Instant.ofEpochMilli(
                                run.results().get(1).get("timestamp").asLong())
                        .toString())
                .containsExactly("2024-03-01T09:00:00Z", "2024-03-01T08:00:00Z", "2024-03-01T07:00:00Z");
    }

    @Test
    void check_unknownKeyInTheConfigFile_suggestsTheRightOne() throws IOException {
        Path file = Files.writeString(folder.resolve("licet.conf"), "timezone = UTC\n");
        CommandRun run = CommandRun.licet("check", "--config-file", file);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(file + ":1: unknown option \"timezone\"; did you mean \"time-zone\"?");
    }

    @Test
    @Tag("conformance")
    void check_cases_givesTheExpectedVerdicts() throws IOException {
        Path cases = Conformance.path("cases");
        CommandRun run = CommandRun.licet(
                "check",
                "--consents",
                cases.resolve("consents.jsonl"),
                "--events",
                cases.resolve("events.jsonl"),
                "--applications",
                cases.resolve("applications.jsonl"));

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.results().stream().map(Conformance::row))
                .containsExactlyElementsOf(Conformance.expected("cases/expected.tsv"));
    }
}
