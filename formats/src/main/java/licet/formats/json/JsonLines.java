package licet.formats.json;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import licet.formats.input.RecordSink;
import licet.policy.json.PlainText;

/** Offers a sink the leading lines of an input as bytes. Bulk input is nearly always one object to a line, and needs no decoding or marking off. */
public final class JsonLines {
    private static final int BUFFER_BYTES = 1 << 16;

    private final InputStream in;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int position;
    private int end;
    private long taken;
    private boolean ended;

    public JsonLines(InputStream in) {
        this.in = in;
    }

    /** The number of lines that the sink has taken. */
    public long taken() {
        return taken;
    }

    /** Offers lines until one is not taken. Returns whether the sink took all, and at least one. */
    public boolean offer(RecordSink sink) throws IOException {
        while (true) {
            int stop = PlainText.lineEnd(buffer, position, end);
            if (stop == end
                    && !ended
                    && end - position < buffer.length
                    && (position == end || buffer[position] == '{')) {
                fill();
                continue;
            }
            if (position == end) {
                return taken > 0;
            }
            int last = stop > position && buffer[stop - 1] == '\r' ? stop - 1 : stop;
            boolean whole = (stop < end || ended) && buffer[position] == '{' && buffer[last - 1] == '}';
            if (!whole || (taken == 0 && mayBeJsonLd(last)) || !sink.takeLine(taken + 1, buffer, position, last)) {
                return false;
            }
            taken++;
            position = Math.min(stop + 1, end);
        }
    }

    /** What is left. After a line that was taken it starts with that line's end, so that nothing passes for a file's first bytes. */
    public InputStream rest() {
        InputStream unread = new SequenceInputStream(new ByteArrayInputStream(buffer, position, end - position), in);
        return taken == 0 ? unread : new SequenceInputStream(new ByteArrayInputStream(new byte[] {'\n'}), unread);
    }

    private boolean mayBeJsonLd(int last) {
        return new String(buffer, position, last - position, StandardCharsets.ISO_8859_1)
                .matches("(?s).*(\"@|\\\\u0040).*");
    }

    private void fill() throws IOException {
        System.arraycopy(buffer, position, buffer, 0, end - position);
        end -= position;
        position = 0;
        int read = in.read(buffer, end, buffer.length - end);
        ended = read < 0;
        end += Math.max(read, 0);
    }
}
