package licet.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.platform.console.ConsoleLauncher;

/** Runs test classes on other servers than the embedded ones. {@link Servers} is one to a JVM, so this takes another. */
public final class EndToEndSuite {
    private EndToEndSuite() {}

    public static void assertPasses(String kafka, URI elasticsearch, List<Class<?>> tests) throws IOException {
        List<Object> words = new ArrayList<>(List.of("-cp", System.getProperty("java.class.path")));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("licet."))
                .forEach(name -> words.add("-D" + name + "=" + System.getProperty(name)));
        words.addAll(List.of(
                "-Dlicet.test.kafka=" + kafka,
                "-Dlicet.test.elasticsearch=" + elasticsearch,
                "-XX:TieredStopAtLevel=1",
                ConsoleLauncher.class.getName(),
                "execute",
                "--disable-ansi-colors",
                "--fail-if-no-tests"));
        tests.forEach(test -> words.add("--select-class=" + test.getName()));

        String report = new Tool(Path.of(System.getProperty("java.home"), "bin", "java")).output(words.toArray());

        assertThat(report).containsPattern("[1-9]\\d* tests successful");
    }
}
