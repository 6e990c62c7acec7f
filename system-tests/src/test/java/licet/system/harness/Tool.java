package licet.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program that is no part of the JDK. */
public record Tool(Path program) {
    /** The first of these on the PATH. Skips the test if there is none, unless nothing may be skipped. */
    public static Tool named(String... names) {
        Optional<Path> program = Arrays.stream(names)
                .flatMap(name -> Arrays.stream((System.getenv("PATH") + ":/usr/sbin").split(File.pathSeparator))
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(program.isPresent() || Boolean.getBoolean("licet.skipNothing"), names[0] + " is not on the PATH");
        assertThat(program).as(names[0] + " on the PATH").isPresent();
        return new Tool(program.get());
    }

    /** This, if what it says of its version has the pattern. An older one is treated as none. */
    public Tool ofVersion(String pattern, Object... question) throws IOException {
        CommandRun run = run(question);
        String version = run.out() + run.err();
        assumeTrue(
                Pattern.compile(pattern).matcher(version).find() || Boolean.getBoolean("licet.skipNothing"),
                program + " is too old: " + version);
        assertThat(version).containsPattern(pattern);
        return this;
    }

    ProcessBuilder command(Object... arguments) {
        return new ProcessBuilder(Stream.concat(Stream.of(program), Arrays.stream(arguments))
                .map(Object::toString)
                .toList());
    }

    public CommandRun run(Object... arguments) throws IOException {
        Path err = Files.createTempFile("licet-tool", ".err");
        try {
            Process process = command(arguments).redirectError(err.toFile()).start();
            process.getOutputStream().close();
            String out = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new CommandRun(process.onExit().join().exitValue(), out, Files.readString(err));
        } finally {
            Files.delete(err);
        }
    }

    /** The standard output of a run that must succeed. */
    public String output(Object... arguments) throws IOException {
        CommandRun run = run(arguments);
        assertThat(run.status()).as(run.out() + run.err()).isZero();
        return run.out();
    }
}
