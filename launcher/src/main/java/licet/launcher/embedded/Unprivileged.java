package licet.launcher.embedded;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Elasticsearch refuses to run as root. For root, this hands its folder to another user ID, and runs it as that. */
public final class Unprivileged {
    private static final Logger LOG = LoggerFactory.getLogger(Unprivileged.class);

    /**
     * Not {@code nobody}, as which other programs run that could then read the indices. Distributions give this ID to no
     * account, and it lies within the 65,536 that a container maps.
     */
    private static final int USER = 65_530;

    private static final List<String> DROP = List.of("setpriv", "--reuid=" + USER, "--regid=" + USER, "--clear-groups");

    /** The first only reads; containers often grant just the second. */
    private static final List<String> CAPABILITIES = List.of("dac_read_search", "dac_override");

    private Unprivileged() {}

    /** What to put before a command that must reach the folder and the JDK; nothing, unless this is root. */
    public static List<String> prefix(Path folder, Path javaHome) throws IOException {
        if (new UnixSystem().getUid() != 0) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList()) {
                Files.setAttribute(file, "unix:uid", USER, LinkOption.NOFOLLOW_LINKS);
            }
        }
        if (reaches(DROP, folder, javaHome)) {
            return DROP;
        }
        for (String capability : CAPABILITIES) {
            List<String> prefix = new ArrayList<>(DROP);
            prefix.addAll(List.of(
                    "--securebits=+no_setuid_fixup", "--inh-caps=+" + capability, "--ambient-caps=+" + capability));
            if (reaches(prefix, folder, javaHome)) {
                LOG.info(
                        "Only root may enter the way to {} or to the JDK, so Elasticsearch runs as user {} with the capability {}",
                        folder,
                        USER,
                        capability);
                return prefix;
            }
        }
        throw new IOException("Elasticsearch cannot run as root, and no other user can reach " + folder + " and "
                + javaHome + "; choose a --data folder such as /var/lib/licet, or run as an ordinary user");
    }

    private static boolean reaches(List<String> prefix, Path folder, Path javaHome) throws IOException {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(List.of(
                "sh", "-c", "test -w \"$0\" && test -x \"$1/bin/java\"", folder.toString(), javaHome.toString()));
        Process probe;
        try {
            probe = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new IOException(
                    "Elasticsearch cannot run as root, and setpriv is missing; install util-linux, or run as an ordinary user",
                    e);
        }
        return probe.onExit().join().exitValue() == 0;
    }
}
