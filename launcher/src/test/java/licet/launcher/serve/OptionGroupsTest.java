package licet.launcher.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.launcher.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

class OptionGroupsTest {
    private static final Pattern LISTED = Pattern.compile("(?m)^  (?:-\\w, |    )(--[\\w-]+)");

    @ParameterizedTest
    @ValueSource(strings = {"serve", "demo"})
    void help_listsEveryOptionOnce_inANamedGroup(String command) {
        String help = help(command);
        Stream<String> own = Main.configure(new CommandLine(new ServeOptions())).getCommandSpec().options().stream()
                .map(OptionSpec::longestName);

        assertThat(listed(help))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(own, Stream.of("--config-file", "--help", "--version"))
                                .toList())
                .startsWith("--data", "--host", "--port");
        assertThat(help).startsWith("Usage: licet " + command + " [OPTIONS]").doesNotContain(OptionGroups.OTHER);
        assertThat(listed(help.substring(0, help.indexOf("Common options:")))).isEmpty();
    }

    @Test
    void help_ofAnotherCommand_hasNoGroups() {
        assertThat(help("backup")).contains("--data").doesNotContain("Common options");
    }

    private static List<String> listed(String help) {
        return LISTED.matcher(help).results().map(found -> found.group(1)).toList();
    }

    private static String help(String command) {
        StringWriter out = new StringWriter();
        assertThat(Main.run(new String[] {command, "--help"}, Map.of(), new PrintWriter(out), new PrintWriter(out)))
                .isZero();
        return out.toString();
    }
}
