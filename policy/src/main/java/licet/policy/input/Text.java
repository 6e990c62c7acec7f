package licet.policy.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An input's characters, with every line ending in LF.
 *
 * <p>A byte-order mark, or else the declared charset, decides the encoding. Without either, bytes that are not UTF-8
 * are taken as Windows-1252, one by one, since a stream cannot be read twice and logs get concatenated. Whatever cannot
 * be decoded becomes {@link #UNDECODABLE}, for which the record around it is refused.
 */
final class Text extends Reader {
    static final char UNDECODABLE = '\0';
    static final String UNDECODABLE_REASON = "it has a NUL, or bytes that are not text in the input's encoding";

    private static final int HEAD = 1 << 16;
    private static final Charset WINDOWS = Charset.forName("windows-1252");
    private static final Map<String, String> BINARY = Map.of(
            "504b0304", "a zip file or a spreadsheet; unpack it, or save it as CSV",
            "d0cf11e0", "an Office document; save it as CSV",
            "25504446", "a PDF",
            "28b52ffd", "compressed with zstd; use gzip",
            "fd377a58", "compressed with xz; use gzip",
            "425a6839", "compressed with bzip2; use gzip");

    private final InputStream in;
    private final RecordSink sink;
    private final CharsetDecoder decoder;
    private final boolean guessed;
    private final ByteBuffer bytes = ByteBuffer.allocate(1 << 13);
    private char[] chars = new char[1 << 14];
    private int position;
    private int end;
    private long line;
    private boolean started;
    private boolean afterReturn;
    private boolean warned;
    private boolean ended;
    private @Nullable IOException pending;

    Text(InputStream in, @Nullable Charset declared, RecordSink sink, long firstLine) throws IOException {
        line = firstLine;
        this.in = in;
        this.sink = sink;
        byte[] first = in.readNBytes(4);
        String magic = HexFormat.of().formatHex(first);
        if (BINARY.containsKey(magic)) {
            throw new BrokenInput("this is not text, but " + BINARY.get(magic));
        }
        Charset marked = marked(magic);
        guessed = marked == null && declared == null;
        decoder = (marked != null ? marked : declared != null ? declared : UTF_8).newDecoder();
        bytes.put(first);
    }

    /** The first characters, which are still there to be read. */
    String head() {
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
    long line() {
        return line;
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
        int read = in.read(bytes.array(), bytes.position(), bytes.remaining());
        ended = read < 0;
        bytes.position(bytes.position() + Math.max(read, 0)).flip();
        int room = (int) Math.ceil(bytes.remaining() * Math.max(1, decoder.maxCharsPerByte()));
        if (chars.length - end < room) {
            chars = Arrays.copyOf(chars, 2 * (end + room));
        }
        while (true) {
            CharBuffer out = CharBuffer.wrap(chars, end, chars.length - end);
            CoderResult result = decoder.decode(bytes, out, ended);
            accept(out.position());
            if (!result.isError()) {
                break;
            }
            chars[end] = substitute(result.length());
            accept(end + 1);
        }
        bytes.compact();
    }

    /** Takes in the characters up to an index, dropping a leading mark and mending line ends. */
    private void accept(int upTo) {
        int from = end;
        if (!started && upTo > from) {
            started = true;
            from += chars[from] == '\uFEFF' ? 1 : 0;
        }
        int kept = end;
        for (int i = from; i < upTo; i++) {
            char c = chars[i];
            if (c > '\r' || (c != '\r' && c != '\n')) {
                chars[kept++] = c;
            } else if (c == '\r' || !afterReturn) {
                chars[kept++] = '\n';
                line++;
            }
            afterReturn = c == '\r';
        }
        end = kept;
    }

    private char substitute(int length) {
        if (!guessed) {
            bytes.position(bytes.position() + length);
            return UNDECODABLE;
        }
        if (!warned) {
            warned = true;
            sink.warning(line, "not UTF-8, so read as Windows-1252; name another encoding with --charset or ?charset=");
        }
        char c = new String(new byte[] {bytes.get()}, WINDOWS).charAt(0);
        return c == '\uFFFD' ? UNDECODABLE : c;
    }

    /** The encoding that a mark shows, or the zeros beside the first two characters. */
    private static @Nullable Charset marked(String magic) {
        if (magic.matches("fffe0000|(?!00)..000000")) {
            return Charset.forName("UTF-32LE");
        } else if (magic.matches("0000feff|000000(?!00)..")) {
            return Charset.forName("UTF-32BE");
        } else if (magic.matches("fffe.*|((?!00)..00){2}")) {
            return StandardCharsets.UTF_16LE;
        } else if (magic.matches("feff.*|(00(?!00)..){2}")) {
            return StandardCharsets.UTF_16BE;
        }
        return magic.startsWith("efbbbf") ? UTF_8 : null;
    }
}
