package licet.consent.replica;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Copies the files of an open LMDB store, and proves that no commit reached them meanwhile. */
final class LmdbCopy {

    /** LMDB ends every commit by writing one of a file's first two pages, which have at most 32 KB each. */
    private static final int HEAD_BYTES = 64 << 10;

    private static final int STEP_BYTES = 16 << 20;

    private final Path folder;
    private final Map<Path, ByteBuffer> heads;

    /** Notes the state that is to be copied. Nothing may be writing. */
    LmdbCopy(Path folder) throws IOException {
        this.folder = folder;
        heads = heads();
    }

    private Map<Path, ByteBuffer> heads() throws IOException {
        Map<Path, ByteBuffer> found = new HashMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            // To close a lock file would release the locks that this process holds on it.
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !folder.relativize(file).toString().contains("lock"))
                    .toList()) {
                try (InputStream in = Files.newInputStream(file)) {
                    found.put(file, ByteBuffer.wrap(in.readNBytes(HEAD_BYTES)));
                }
            }
        }
        return found;
    }

    /** Fails if the disk is short of room, if {@code giveUp} says so, or if the files have changed. */
    void writeTo(Path target, BooleanSupplier giveUp) throws IOException {
        if (Files.getFileStore(folder).getUsableSpace() < 2 * FileUtils.sizeOfDirectory(folder.toFile())) {
            throw new IOException("the disk of " + folder + " has less room than twice the store");
        }
        for (Path file : heads.keySet()) {
            Path copy = target.resolve(folder.relativize(file));
            Files.createDirectories(requireNonNull(copy.getParent()));
            try (FileChannel from = FileChannel.open(file);
                    FileChannel to = FileChannel.open(copy, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                for (long done = 0; done < from.size(); done += from.transferTo(done, STEP_BYTES, to)) {
                    if (giveUp.getAsBoolean()) {
                        throw new IOException("too many versions came while it was copied");
                    }
                }
            }
        }
        if (!heads.equals(heads())) {
            throw new IOException("the store changed while it was copied");
        }
    }
}
