package licet.launcher.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class DefaultsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            data = /srv/licet  # the big disk    | /srv/licet
            data = "/srv/my licet"               | /srv/my licet
            data = '/srv/disk #2' # Ana's        | /srv/disk #2
            data\u00A0=\u00A0/srv/licet\u00A0    | /srv/licet
            data = http://example.org/people#    | http://example.org/people#
            data = user="a" password="b #c"; # d | user="a" password="b #c";
            data = /home/o'neil/$1 # hers        | /home/o'neil/$1
            """)
    void configFile_line_givesTheValueThatWasMeant(String line, String value, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("licet.conf"), "# Ana's node\n  # data = elsewhere\n" + line);
        OptionSpec option = OptionSpec.builder("--data").type(String.class).build();
        Defaults defaults = new Defaults(
                () -> new CommandLine(CommandSpec.create().addOption(option)),
                new String[] {"--config-file", file.toString()},
                Map.of());

        assertThat(defaults.defaultValue(option)).isEqualTo(value);
    }
}
