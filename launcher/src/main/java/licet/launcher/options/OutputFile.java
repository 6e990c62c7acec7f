package licet.launcher.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import licet.policy.model.Refusal;

/** A file that the user named to be written. It gets its name, and replaces any other, only once it is whole. */
public record OutputFile(Path path) {
    /** Makes what the file is to hold. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Fails if the file cannot be made, so that a command can know before it starts. */
    public OutputFile {
        if (Files.isDirectory(path)) {
            throw new Refusal(path + " is a folder, not a file");
        }
        if (!Files.isDirectory(folder(path))) {
            throw new Refusal(path + ": there is no folder " + folder(path));
        }
    }

    public boolean isStandardOutput() {
        return path.toString().equals("-");
    }

    /** Takes all of a stream of UTF-8. */
    public void write(InputStream in, PrintWriter standardOutput) throws IOException {
        if (isStandardOutput()) {
            Reader text = new InputStreamReader(in, UTF_8);
            char[] buffer = new char[1 << 15];
            for (int length = text.read(buffer);
                    length >= 0 && !standardOutput.checkError();
                    length = text.read(buffer)) {
                standardOutput.write(buffer, 0, length);
            }
        } else {
            write(in::transferTo);
        }
    }

    /** Takes bytes as they are made. A new file is for its owner only. */
    public void write(Content content) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            // A pipe or a device is written to, never replaced.
            copy(content, path);
        } else {
            replace(content, Files.exists(path) ? path.toRealPath() : path);
        }
    }

    private static void replace(Content content, Path target) throws IOException {
        Path draft = Files.createTempFile(folder(target), "licet-", ".partial");
        draft.toFile().deleteOnExit();
        try {
            copy(content, draft);
            try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void copy(Content content, Path target) throws IOException {
        try (OutputStream out = Files.newOutputStream(target)) {
            content.writeTo(out);
        }
    }

    private static Path folder(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
