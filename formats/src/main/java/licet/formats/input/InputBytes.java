package licet.formats.input;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** An input's bytes: unpacked if they are gzipped, and capped. Closing this leaves the source open. */
public final class InputBytes extends InputStream {
    private final PushbackInputStream source;
    private final long maxBytes;
    private @Nullable InputStream plain;
    private long count;

    /** The source's own failure, which gzip would swallow between members, or take for damage. */
    private @Nullable IOException failure;

    public InputBytes(InputStream in, long maxBytes) {
        this.maxBytes = maxBytes;
        source = new PushbackInputStream(new Source(in), 2);
    }

    @Override
    public int read() throws IOException {
        return readOne(this);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int read;
        try {
            if (plain == null) {
                byte[] magic = source.readNBytes(2);
                source.unread(magic);
                boolean gzipped = magic.length == 2 && magic[0] == 0x1f && magic[1] == (byte) 0x8b;
                plain = gzipped ? new GZIPInputStream(source, 1 << 14) : source;
            }
            read = plain.read(into, offset, length);
        } catch (ZipException | EOFException e) {
            throw failure != null ? failure : new BrokenInput("the gzip data is damaged or cut short");
        }
        if (failure != null) {
            throw failure;
        }
        count += Math.max(read, 0);
        if (count > maxBytes) {
            throw new InputTooLarge(maxBytes);
        }
        return read;
    }

    @Override
    public void close() throws IOException {
        if (plain != null) {
            plain.close();
        }
    }

    private static int readOne(InputStream in) throws IOException {
        byte[] one = in.readNBytes(1);
        return one.length == 0 ? -1 : one[0] & 0xff;
    }

    private final class Source extends InputStream {
        private final InputStream in;
        private long packed;

        Source(InputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            return readOne(this);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                int read = in.read(into, offset, length);
                packed += Math.max(read, 0);
                if (packed > maxBytes) {
                    throw new InputTooLarge(maxBytes);
                }
                return read;
            } catch (IOException e) {
                failure = e;
                throw e;
            }
        }

        /** Gzip looks for a further member only if this is positive, and a pipe or socket may say 0 at any time. */
        @Override
        public int available() {
            return 1;
        }
    }
}
