package licet.launcher.options;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import licet.policy.json.Json;
import licet.policy.model.Refusal;
import licet.runtime.failure.NewerFormat;

/** A process's folder: marked with its format, and locked for as long as it is in use. */
public final class DataFolder implements AutoCloseable {
    static final String DEFAULT = "licet-data";
    static final String SECRET = "licet.secret";

    private static final int FORMAT = 1;
    private static final String MARKER = "licet.json";
    private static final String LOCK = "licet.lock";

    private final Path path;
    private final FileChannel lock;
    private final String id;

    public DataFolder(Path path) throws IOException {
        this.path = path;
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new Refusal("--data", path + " is a file, not a folder");
        }
        requireKnownFormat(path);
        Path marker = Files.createDirectories(path).resolve(MARKER);
        lock = FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new IOException(
                    "the data folder " + path + " is in use by another Licet; stop that, or choose another --data");
        }
        if (!Files.exists(marker)) {
            Path draft = Files.writeString(
                    path.resolve("licet.json.new"),
                    Json.object()
                                    .put("format", FORMAT)
                                    .put("id", UUID.randomUUID().toString()) + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    // A marker that a power cut left empty would keep the folder from opening.
                    StandardOpenOption.SYNC);
            Files.move(draft, marker, StandardCopyOption.ATOMIC_MOVE);
        }
        id = read(marker).path("id").asText();
    }

    /** Refuses a folder that a later release wrote, without touching it. */
    public static void requireKnownFormat(Path path) throws IOException {
        if (Files.exists(path.resolve(MARKER))) {
            NewerFormat.check(
                    "the data folder " + path,
                    read(path.resolve(MARKER)).path("format").asInt(),
                    FORMAT);
        }
    }

    /** Whether another process has the folder. */
    public static boolean isInUse(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path.resolve(LOCK), StandardOpenOption.READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Tells this process from the others of its installation, across restarts. */
    public String id() {
        return id;
    }

    /** A folder within this one that only its owner may enter, since it will hold personal data. */
    public Path privateFolder(String name) throws IOException {
        return Files.setPosixFilePermissions(
                Files.createDirectories(path.resolve(name)), PosixFilePermissions.fromString("rwx------"));
    }

    private static JsonNode read(Path marker) throws IOException {
        try {
            return Json.parse(Files.readAllBytes(marker));
        } catch (Refusal e) {
            throw new IOException(marker + " is damaged: " + e.reason(), e);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
