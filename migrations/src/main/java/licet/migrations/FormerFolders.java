package licet.migrations;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** The folders in which the consent store and the checker of formats 1 and 2 kept their copies of the consent log. */
public final class FormerFolders {
    private FormerFolders() {}

    /** They hold personal data that no erasure would reach any more. All of it is on Kafka too. */
    public static void delete(Path services) throws IOException {
        for (String name : List.of("consent-store", "compliance-checker")) {
            FileUtils.deleteDirectory(services.resolve(name).toFile());
        }
    }
}
