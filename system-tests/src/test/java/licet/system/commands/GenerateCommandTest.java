package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import licet.launcher.options.ExitStatus;
import licet.system.harness.CommandRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenerateCommandTest {
    private static final String CHANGING = "--seed 4 --users 20 --policies 3 --change-interval 5ms --pass-ratio ";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "random, json, uniform",
        "pl, json, zipf",
        "business, json, uniform",
        "random, ttl, zipf",
        "pl, ttl, uniform"
    })
    void verdicts_equalThoseOfCheck(String kind, String format, String spread) throws IOException {
        String options =
                "--seed 9 --users 30 --change-interval 10ms --policy-kind " + kind + " --distribution " + spread;

        List<JsonNode> results = check(options, format, 90, 500);

        assertThat(results.stream()
                        .map(result -> List.of("compliant", "hasConsent", "reason").stream()
                                .map(key -> result.get(key).asText())
                                .collect(Collectors.joining("\t"))))
                .containsExactlyElementsOf(Files.readAllLines(folder.resolve("verdicts.tsv")).stream()
                        .skip(1)
                        .map(line -> line.substring(line.indexOf('\t') + 1))
                        .toList());
        assertThat(results.stream().map(result -> result.get("reason").asText()).distinct())
                .hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "25%, 100", "0.75, 300", "100%, 400"})
    void passRatio_isExactWhileConsentsChange(String ratio, int permitted) {
        List<JsonNode> results = check(CHANGING + ratio, "json", 100, 400);

        assertThat(results).hasSize(400);
        assertThat(results.stream().filter(result -> result.get("compliant").asBoolean()))
                .hasSize(permitted);
    }

    @Test
    void consents_areUpdatedAndWithdrawn() {
        List<JsonNode> consents = generate(CHANGING + "1 -t consent --num 100").results();

        assertThat(consents.stream().map(consent -> consent.get("userID")).distinct())
                .hasSize(20);
        assertThat(consents.stream()
                        .map(consent -> consent.get("simplePolicies").size()))
                .containsOnly(0, 3);
    }

    @Test
    void output_followsFromTheSeed() {
        String first = generate("--seed 1 --users 1000000").out();

        assertThat(first).hasLineCount(10);
        assertThat(generate("--seed 1 --users 1000000").out()).isEqualTo(first);
        assertThat(generate("--seed 2 --users 1000000").out()).isNotEqualTo(first);
    }

    @Test
    void zipf_givesTheFirstUserTwiceTheSecondsEvents() {
        List<Long> counts = generate("--seed 1 --users 100 --num 6000 --distribution zipf").results().stream()
                .collect(Collectors.groupingBy(event -> event.get("userID"), Collectors.counting()))
                .values()
                .stream()
                .sorted((first, second) -> Long.compare(second, first))
                .toList();

        assertThat(counts.get(0)).isBetween(1_050L, 1_260L);
        assertThat(counts.get(1)).isBetween(500L, 660L);
    }

    @Test
    void variables_areTheOriginalsUnlessOursAreSet() {
        CommandRun run =
                CommandRun.with(Map.of("NUM", "3", "LICET_NUM", "2", "TYPE", "consent", "RATE", "100us"), "generate");

        assertThat(run.results()).hasSize(2).allMatch(consent -> consent.has("simplePolicies"));
    }

    @Test
    void configure_writesListsThatGenerateUses() {
        Path config = folder.resolve("config.json");
        generate("configure --userIDNum 2 --processNum 1 --processPrefix app -o " + config);

        List<JsonNode> events = generate("--config " + config).results();

        assertThat(events.stream().map(event -> event.get("userID").asText())).containsOnly("userID0", "userID1");
        assertThat(events.stream().map(event -> event.get("process").asText())).containsOnly("app0");
    }

    @ParameterizedTest
    @CsvSource({
        "--pass-ratio 2, is not a share",
        "--users 0, at least 1",
        "--policies 0 --pass-ratio 1, permit no event",
        "--rate 5, is not a duration",
        "--change-interval 1s, need one clock",
        "-o kafka, needs --kafka-broker-list",
        "-o kafka --kafka-broker-list unused --kafka-cert-file a.pem, go together"
    })
    void options_thatCannotWork_areRefused(String options, String message) {
        CommandRun run = CommandRun.licet((Object[]) ("generate " + options).split(" ", -1));

        assertThat(run.status()).isEqualTo(ExitStatus.REFUSED);
        assertThat(run.err()).contains(message);
    }

    private List<JsonNode> check(String options, String format, int versions, int count) {
        Path consents = folder.resolve("consents." + format);
        Path events = folder.resolve("events." + format);
        generate(options + " -f " + format + " -t consent --num " + versions + " -o " + consents);
        generate(options + " -f " + format + " --num " + count + " -o " + events + " --verdicts "
                + folder.resolve("verdicts.tsv"));
        CommandRun run = CommandRun.licet("check", "--consents", consents, "--events", events);
        assertThat(run.err()).isEmpty();
        return run.results();
    }

    private static CommandRun generate(String options) {
        CommandRun run = CommandRun.licet((Object[]) ("generate " + options).split(" ", -1));
        assertThat(run.err()).isEmpty();
        return run;
    }
}
