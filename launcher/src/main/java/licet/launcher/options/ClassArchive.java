package licet.launcher.options;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.output.NullPrintStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves the classes that this process has loaded, so that the next one starts sooner. The {@code licet} script names the file
 * if there is none yet. It holds code, and nothing that the process has read.
 */
public final class ClassArchive {

    private static final Logger LOG = LoggerFactory.getLogger(ClassArchive.class);
    private static final String PROPERTY = "licet.classArchive";

    private ClassArchive() {}

    /** For a command that has done its usual work. The process stands still meanwhile, for a second or more. */
    public static void save() {
        String wanted = System.clearProperty(PROPERTY);
        if (wanted == null) {
            return;
        }
        Path draft = Path.of(wanted + "." + ProcessHandle.current().pid());
        // The JDK announces the dump on standard output, where it would pass for one of the command's results.
        PrintStream results = System.out;
        System.setOut(NullPrintStream.INSTANCE);
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "vmCds",
                            new Object[] {new String[] {"dynamic_dump", "\"" + draft + "\""}},
                            new String[] {String[].class.getName()});
            Files.move(draft, Path.of(wanted), StandardCopyOption.ATOMIC_MOVE);
        } catch (JMException | JMRuntimeException | IOException e) {
            LOG.debug("No archive of classes was saved", e);
            FileUtils.deleteQuietly(draft.toFile());
        } finally {
            System.setOut(results);
        }
    }
}
