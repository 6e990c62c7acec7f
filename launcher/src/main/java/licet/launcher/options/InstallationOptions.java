package licet.launcher.options;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import licet.policy.model.Refusal;
import licet.runtime.auth.Secret;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where an installation keeps its data and its secret. */
public final class InstallationOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The folder for all that is kept on disk (default: " + DataFolder.DEFAULT + ").")
    public @Nullable Path data;

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            description = "The installation's secret (default: " + DataFolder.SECRET + " in the data folder).")
    public @Nullable Path secretFile;

    public Path data() {
        return data != null ? data : Path.of(DataFolder.DEFAULT);
    }

    public Path secretFile() {
        return secretFile != null ? secretFile : data().resolve(DataFolder.SECRET);
    }

    public Secret secret() throws IOException {
        try {
            return Secret.read(secretFile());
        } catch (NoSuchFileException e) {
            throw new Refusal("there is no secret at " + secretFile()
                    + "; name the installation's with --data or --secret-file, or write a new one with 'licet init'");
        }
    }
}
