package licet.formats.input;

import java.io.IOException;
import java.io.Reader;

/** Keeps a library's parser from holding more than so many characters between one piece of its input and the next. */
public final class BufferLimit extends Reader {
    /** Parsers read this far ahead of what they have reported. */
    private static final int LOOK_AHEAD = 1 << 15;

    private final Reader in;
    private final int characters;
    private final String complaint;
    private long used;

    public BufferLimit(Reader in, int characters, String complaint) {
        this.in = in;
        this.characters = characters;
        this.complaint = complaint;
    }

    public void renew() {
        used = 0;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (used > characters + LOOK_AHEAD) {
            throw new BrokenInput(complaint);
        }
        int read = in.read(into, offset, length);
        used += Math.max(read, 0);
        return read;
    }

    @Override
    public void close() {}
}
