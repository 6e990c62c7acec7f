package licet.policy.owl;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.policy.model.Expression;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;

/** Policy documents on disk. */
public final class PolicyFiles {
    private static final Pattern PROSE = Pattern.compile("(?i)\\..*|.*\\.md|(?:licen[cs]e|readme|notice)(?:\\.txt)?");

    private PolicyFiles() {}

    /** A file itself; of a folder its files by name, except hidden ones, licences and notes. */
    public static List<Path> in(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            if (!Files.exists(path)) {
                throw new NoSuchFileException(path.toString());
            }
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            List<Path> files = entries.filter(file -> Files.isRegularFile(file)
                            && !PROSE.matcher(file.getFileName().toString()).matches())
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new Refusal(path.toString(), "the folder has no policy document");
            }
            return files;
        }
    }

    /** As {@link PolicyDocument#read}, with the file's path in any refusal. */
    public static Expression read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new Refusal(file + " is a folder, not a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return PolicyDocument.read(in.readNBytes(Limits.RECORD_BYTES + 1));
        } catch (Refusal e) {
            throw new Refusal(file.toString(), e.reason());
        }
    }
}
