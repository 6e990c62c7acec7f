package licet.runtime.census;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import licet.runtime.scratch.ScratchFile;
import org.apache.commons.io.IOUtils;

/** Rows in a {@link ScratchFile}. One thread adds them all, and then any number may read. The last holder's close removes the file. */
final class Sheet implements AutoCloseable {

    private final FileChannel file = ScratchFile.open();
    private final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    private final AtomicInteger holders = new AtomicInteger(1);
    private long rows;
    private long firstToLapse = Long.MAX_VALUE;

    Sheet() throws IOException {}

    void add(Row row) {
        try {
            row.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        rows++;
        firstToLapse = Math.min(firstToLapse, row.until());
    }

    void finish() throws IOException {
        out.flush();
    }

    boolean hasLapsedRows(long now) {
        return firstToLapse <= now;
    }

    /** False if a reader was interrupted, which closes the file for all. */
    boolean isOpen() {
        return file.isOpen();
    }

    /** For one more holder, who must close it. */
    Sheet share() {
        holders.incrementAndGet();
        return this;
    }

    void forEach(Consumer<Row> visitor) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(new Cursor(), 1 << 16));
        for (long left = rows; left > 0; left--) {
            visitor.accept(Row.read(in));
        }
    }

    /** Reads the file without moving its position, which all readers share. */
    private final class Cursor extends InputStream {
        private long position;

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = file.read(ByteBuffer.wrap(into, offset, length), position);
            position += Math.max(0, count);
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }
    }

    @Override
    public void close() {
        if (holders.decrementAndGet() == 0) {
            IOUtils.closeQuietly(file);
        }
    }
}
