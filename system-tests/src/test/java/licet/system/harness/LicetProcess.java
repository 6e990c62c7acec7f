package licet.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged {@code licet} command, as a process of its own. */
public final class LicetProcess implements AutoCloseable {
    public static final Path ROOT = Path.of(System.getProperty("licet.root", ".."));

    public final Process process;
    private final Path out;
    private final Path err;

    /** Starts it in a folder, which also takes its output. */
    public LicetProcess(Path folder, String command, List<?> arguments) throws IOException {
        this(folder, command, arguments, Map.of());
    }

    public LicetProcess(Path folder, String command, List<?> arguments, Map<String, String> environment)
            throws IOException {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx768m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-jar",
                ROOT.resolve("launcher/target/licet.jar").toAbsolutePath().toString(),
                command));
        arguments.forEach(argument -> words.add(argument.toString()));
        out = Files.createTempFile(folder, command, ".out");
        err = Files.createTempFile(folder, command, ".err");
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().putAll(environment);
        process = builder.directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    public String err() throws IOException {
        return Files.readString(err);
    }

    /** Waits for a line of standard output, and returns the pattern's group. */
    public String await(String pattern) throws IOException {
        Pattern line = Pattern.compile(pattern);
        Api.eventually(() -> assertThat(line.matcher(out()).find() || !process.isAlive())
                .as(err())
                .isTrue());
        Matcher found = line.matcher(out());
        assertThat(found.find()).as(err()).isTrue();
        return found.group(1);
    }

    public URI awaitReady() throws IOException {
        return URI.create(await("Licet is ready at (\\S+)\n"));
    }

    public int awaitExit() {
        return process.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue();
    }

    /** As {@code kill -9}. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** As SIGTERM. */
    @Override
    public void close() {
        process.destroy();
        awaitExit();
    }
}
