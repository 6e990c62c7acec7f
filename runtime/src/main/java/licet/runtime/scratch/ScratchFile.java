package licet.runtime.scratch;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Opens temporary files. On Unix such a file has no name once it is open, so no crash leaves its content behind. */
public final class ScratchFile {
    private ScratchFile() {}

    public static FileChannel open() throws IOException {
        return FileChannel.open(
                Files.createTempFile("licet-", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }
}
