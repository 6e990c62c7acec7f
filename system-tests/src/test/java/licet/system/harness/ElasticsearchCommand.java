package licet.system.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import licet.launcher.embedded.ElasticsearchHome;
import licet.launcher.embedded.Unprivileged;

/** Prepares a node of an Elasticsearch cluster from the build that Licet embeds. */
public final class ElasticsearchCommand {
    private ElasticsearchCommand() {}

    /** The command that starts it. The program is unpacked into one folder, and keeps its data in the other. */
    public static List<String> of(Path program, Path data, List<String> settings, List<String> javaOptions)
            throws IOException {
        Path home = ElasticsearchHome.in(Files.createDirectories(program));
        Path temporary = Files.createDirectories(program.resolve("tmp"));
        List<String> lines = new ArrayList<>(settings);
        lines.add("path.data: " + Files.createDirectories(data));
        Files.write(home.resolve("config/elasticsearch.yml"), lines);
        Files.write(home.resolve("config/jvm.options"), javaOptions);
        Files.writeString(home.resolve("config/jvm.options.d/temporary.options"), "-Djava.io.tmpdir=" + temporary);
        Files.setPosixFilePermissions(
                home.resolve("bin/elasticsearch-cli"), PosixFilePermissions.fromString("rwxr-xr-x"));

        Path javaHome = Path.of(System.getProperty("java.home"));
        Unprivileged.prefix(program, javaHome);
        List<String> command = new ArrayList<>(Unprivileged.prefix(data, javaHome));
        command.addAll(List.of(
                "env",
                "ES_JAVA_HOME=" + javaHome,
                "ES_TMPDIR=" + temporary,
                "CLI_JAVA_OPTS=-XX:TieredStopAtLevel=1 -XX:-UsePerfData",
                "bash",
                home.resolve("bin/elasticsearch").toString()));
        return command;
    }
}
