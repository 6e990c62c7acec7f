package licet.launcher;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import licet.policy.model.Refusal;
import licet.runtime.auth.Secret;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where an installation keeps its data and its secret. */
final class InstallationOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The folder for all that is kept on disk (default: " + DataFolder.DEFAULT + ").")
    @Nullable
    Path data;

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            description = "The installation's secret (default: " + DataFolder.SECRET + " in the data folder).")
    @Nullable
    Path secretFile;

    Path data() {
        return data != null ? data : Path.of(DataFolder.DEFAULT);
    }

    Path secretFile() {
        return secretFile != null ? secretFile : data().resolve(DataFolder.SECRET);
    }

    Secret secret() throws IOException {
        try {
            return Secret.read(secretFile());
        } catch (NoSuchFileException e) {
            throw new Refusal("there is no secret at " + secretFile()
                    + "; name the installation's with --data or --secret-file, or write a new one with 'licet init'");
        }
    }
}
