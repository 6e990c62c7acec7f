package licet.runtime.http;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A reply that waits in a temporary file, so that a client who reads slowly holds neither memory nor a lock. Only its owner
 * can open the file, and it has no name once it is open.
 */
public final class Spool implements Closeable {
    private final FileChannel file;

    public Spool() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("licet-reply", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Adds to it, without a buffer. */
    public OutputStream out() {
        return Channels.newOutputStream(file);
    }

    /** Reads it from the start. Closing the stream closes the spool. */
    public InputStream in() throws IOException {
        return Channels.newInputStream(file.position(0));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
