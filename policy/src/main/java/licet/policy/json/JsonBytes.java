package licet.policy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Arrays;
import java.util.List;

/**
 * Joins JSON from pieces that are encoded already. Most of a result is such pieces, which a generator would check and encode
 * again character by character. The caller sees to commas and brackets.
 */
final class JsonBytes {
    private static final int USUAL_BYTES = 4_096;

    /** Fresh buffers of this size, an event's worth each, would crowd the processor's cache. */
    private static final ThreadLocal<byte[]> SPARE = new ThreadLocal<>();

    private byte[] bytes;
    private int size;

    JsonBytes() {
        byte[] spare = SPARE.get();
        SPARE.set(null);
        bytes = spare != null ? spare : new byte[USUAL_BYTES];
    }

    /** Adds JSON that is all ASCII. */
    @SuppressWarnings("deprecation") // It is the one way to copy a string's bytes without making an array of them.
    JsonBytes raw(String json) {
        makeRoom(json.length());
        json.getBytes(0, json.length(), bytes, size);
        size += json.length();
        return this;
    }

    JsonBytes raw(byte[] json) {
        makeRoom(json.length);
        System.arraycopy(json, 0, bytes, size, json.length);
        size += json.length;
        return this;
    }

    JsonBytes raw(char sign) {
        makeRoom(1);
        bytes[size++] = (byte) sign;
        return this;
    }

    JsonBytes text(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        if (encoded.length != text.length() || PlainText.end(encoded, 0, encoded.length) != encoded.length) {
            encoded = new String(JsonStringEncoder.getInstance().quoteAsString(text)).getBytes(UTF_8);
        }
        makeRoom(encoded.length + 2);
        bytes[size] = '"';
        System.arraycopy(encoded, 0, bytes, size + 1, encoded.length);
        size += encoded.length + 2;
        bytes[size - 1] = '"';
        return this;
    }

    JsonBytes texts(List<String> texts) {
        raw('[');
        for (String text : texts) {
            next().text(text);
        }
        return raw(']');
    }

    JsonBytes number(long number) {
        makeRoom(20);
        size = NumberOutput.outputLong(number, bytes, size);
        return this;
    }

    /** Adds a comma, unless an object or a list has just been opened. */
    JsonBytes next() {
        return bytes[size - 1] == '{' || bytes[size - 1] == '[' ? this : raw(',');
    }

    int size() {
        return size;
    }

    /** Takes back all that was added since it had this size. */
    void cutTo(int earlier) {
        size = earlier;
    }

    /** Ends its use. */
    byte[] finish() {
        if (bytes.length == USUAL_BYTES) {
            SPARE.set(bytes);
        }
        return Arrays.copyOf(bytes, size);
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more));
        }
    }
}
