package licet.system.harness;

import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.commons.io.FileUtils;

/** What {@code deploy/configure} makes for three hosts, shared by the tests. Its settings name their real places. */
public final class Deployment {
    public static final Path SOURCE = LicetProcess.ROOT.resolve("deploy");
    public static final Tool CONFIGURE = new Tool(SOURCE.resolve("configure"));

    private static Path shared;

    private Deployment() {}

    public static synchronized Path hosts() throws IOException {
        requireOpenSsl();
        if (shared == null) {
            Path folder = Files.createTempDirectory("licet-hosts");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
            configure(folder);
            shared = folder;
        }
        return shared;
    }

    public static void requireOpenSsl() throws IOException {
        Tool.named("openssl").ofVersion("^OpenSSL [3-9]", "version");
    }

    public static void configure(Path folder) throws IOException {
        CONFIGURE.output("hosts", folder, "127.0.0.1", "127.0.0.1", "127.0.0.2", "127.0.0.3");
        for (File node : folder.toFile().listFiles((parent, name) -> name.startsWith("node-"))) {
            relocate(node.toPath());
        }
    }

    /** Makes a node's settings work where they lie, as they would in /etc/licet. */
    public static void relocate(Path node) throws IOException {
        for (File file : FileUtils.listFiles(node.toFile(), new String[] {"conf", "properties"}, true)) {
            edit(file.toPath(), "/etc/licet/", node + "/");
        }
    }

    static void edit(Path file, String text, String replacement) throws IOException {
        Files.writeString(file, Files.readString(file).replace(text, replacement));
    }

    /** Copies the files of deploy/, but nothing that someone has generated there. */
    public static Path copyTo(Path folder) throws IOException {
        Path copy = folder.resolve("deploy");
        FileUtils.copyDirectory(
                SOURCE.toFile(), copy.toFile(), file -> !file.getName().equals("generated"));
        return copy;
    }

    public static Properties properties(Path file) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(Files.readString(file)));
        return properties;
    }
}
