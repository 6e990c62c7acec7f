package licet.benchmarks.stc;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** A build of Licet: its jar, and the script that starts it. */
public record Build(Path jar, Path script) {

    /** That of a checkout which has been built, or of an unpacked archive. Empty if the folder is neither. */
    public static Optional<Build> in(Path folder) {
        Path home = folder.toAbsolutePath().normalize();
        return Stream.of(
                        new Build(home.resolve("licet.jar"), home.resolve("bin/licet")),
                        new Build(home.resolve("launcher/target/licet.jar"), home.resolve("licet")))
                .filter(build -> Files.isRegularFile(build.jar) && Files.isRegularFile(build.script))
                .findFirst();
    }

    /** The build to which a jar belongs. */
    static Build of(Path jar) {
        return new Build(
                jar,
                in(jar.resolve("../../.."))
                        .filter(build -> build.jar.equals(jar))
                        .map(Build::script)
                        .orElse(jar.resolveSibling("bin/licet")));
    }
}
