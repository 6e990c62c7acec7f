package licet.launcher.options;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import licet.policy.model.Refusal;

/** Reads a password, key or token from a file. No message holds any of its content. */
public final class SecretFile {
    private SecretFile() {}

    /** The file's one line, without the line break that editors and {@code echo} add. */
    public static String line(String option, Path file) {
        List<String> lines =
                text(option, file).lines().filter(line -> !line.isEmpty()).toList();
        if (lines.size() != 1) {
            throw new Refusal(option, file + " must hold one line, but has " + lines.size());
        }
        return lines.get(0);
    }

    static String text(String option, Path file) {
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (NoSuchFileException e) {
            throw new Refusal(option, file + ": no such file");
        } catch (AccessDeniedException e) {
            throw new Refusal(option, file + ": permission denied");
        } catch (IOException e) {
            throw new Refusal(option, file + " cannot be read as UTF-8 text");
        }
    }
}
