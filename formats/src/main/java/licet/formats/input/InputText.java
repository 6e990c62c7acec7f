package licet.formats.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import licet.policy.ontology.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * An input's characters, with every line ending in LF. Whatever cannot be decoded becomes {@link #UNDECODABLE}, for which the
 * record around it is refused.
 */
public final class InputText extends Reader {
    public static final char UNDECODABLE = Encoding.UNDECODABLE;
    public static final String UNDECODABLE_REASON = "it has a NUL, or bytes that are not text in the input's encoding;"
            + " save it as UTF-8, or name its encoding with --charset or ?charset=";

    private static final int HEAD = 1 << 16;
    private static final int CHUNK = 1 << 13;
    private static final int MAGIC_BYTES = 4;
    private static final Map<String, String> BINARY = Map.of(
            "504b0304", "a zip file or a spreadsheet; unpack it, or save it as CSV",
            "d0cf11e0", "an Office document; save it as CSV",
            "25504446", "a PDF",
            "28b52ffd", "compressed with zstd; use gzip",
            "fd377a58", "compressed with xz; use gzip",
            "425a6839", "compressed with bzip2; use gzip");

    private final Reader in;
    private char[] chars = new char[1 << 14];
    private int position;
    private int end;
    private long line;
    private long undecodableLine;
    private boolean afterReturn;
    private boolean ended;
    private @Nullable IOException pending;

    public InputText(InputStream source, @Nullable Charset declared, long firstLine) throws IOException {
        line = firstLine;
        PushbackInputStream bytes = new PushbackInputStream(source, MAGIC_BYTES);
        byte[] first = bytes.readNBytes(MAGIC_BYTES);
        bytes.unread(first);
        String magic = HexFormat.of().formatHex(first);
        if (BINARY.containsKey(magic)) {
            throw new BrokenInput("this is not text, but " + BINARY.get(magic));
        }
        in = Encoding.reader(bytes, declared);
    }

    /** The first characters, which are still there to be read. */
    public String head() {
        try {
            while (end < HEAD && !ended && pending == null) {
                decodeMore();
            }
        } catch (IOException e) {
            pending = e;
        }
        return new String(chars, 0, end);
    }

    /** The line up to which characters have been decoded. */
    public long line() {
        return line;
    }

    /** The first line so far that has {@link #UNDECODABLE}; 0 if none has. */
    public long undecodableLine() {
        return undecodableLine;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        while (position == end) {
            if (pending != null) {
                throw pending;
            }
            if (ended) {
                return -1;
            }
            position = 0;
            end = 0;
            decodeMore();
        }
        int count = Math.min(length, end - position);
        System.arraycopy(chars, position, into, offset, count);
        position += count;
        return count;
    }

    @Override
    public void close() {}

    private void decodeMore() throws IOException {
        if (chars.length - end < CHUNK) {
            chars = Arrays.copyOf(chars, 2 * (end + CHUNK));
        }
        int read = in.read(chars, end, CHUNK);
        ended = read < 0;
        int upTo = end + Math.max(read, 0);
        int kept = end;
        for (int i = end; i < upTo; i++) {
            char c = chars[i];
            if (c > '\r') {
                chars[kept++] = c;
            } else if (c != '\r' && c != '\n') {
                chars[kept++] = c;
                undecodableLine = c == UNDECODABLE && undecodableLine == 0 ? line : undecodableLine;
            } else if (c == '\r' || !afterReturn) {
                chars[kept++] = '\n';
                line++;
            }
            afterReturn = c == '\r';
        }
        end = kept;
    }
}
