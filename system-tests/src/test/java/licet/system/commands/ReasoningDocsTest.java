package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import licet.launcher.options.ExitStatus;
import licet.system.harness.CommandRun;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of the pages on reasoning. A block is saved under the file name that opens the paragraph above it. */
class ReasoningDocsTest {
    private static final Pattern FILE = Pattern.compile("(?m)^`([\\w/.]+)` .*\n\n```\\w+\n((?s:.*?))```");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ licet (.*)\n((?:[^$`].*\n)*)");

    @ParameterizedTest
    @ValueSource(strings = {"reasoning.md", "vocabularies.md"})
    void examples_printWhatThePageShows(String name, @TempDir Path folder) throws IOException {
        String page = Files.readString(Path.of(System.getProperty("licet.root"), "docs", name));
        for (Matcher file = FILE.matcher(page); file.find(); ) {
            Files.createDirectories(folder.resolve(file.group(1)).getParent());
            Files.writeString(folder.resolve(file.group(1)), file.group(2));
        }

        assertThat(COMMAND.matcher(page).results()).isNotEmpty().allSatisfy(command -> {
            CommandRun run = CommandRun.licet(Arrays.stream(command.group(1).split(" "))
                    .map(word -> word.equals("jfact") ? "target/jfact" : word)
                    .map(word -> Files.exists(folder.resolve(word)) ? folder.resolve(word) : word)
                    .toArray());
            assertThat(run.status()).as(run.err()).isNotEqualTo(ExitStatus.REFUSED);
            assertThat(run.out())
                    .matches(Arrays.stream(command.group(2).split("…"))
                            .map(Pattern::quote)
                            .collect(Collectors.joining(".*", "(?s)", "")));
        });
    }
}
