package licet.policy.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Scans JSON's bytes eight at a time. */
public final class PlainText {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = ONES << 7;

    private PlainText() {}

    /** The position of the first line feed in a range; else its end. */
    public static int lineEnd(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long others = word(bytes, at) ^ ('\n' * ONES);
            long found = (others - ONES) & ~others & HIGH_BITS;
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] != '\n') {
            at++;
        }
        return at;
    }

    /** Where the ASCII from {@code #} to {@code ~}, less the backslash, ends. Such text needs no escape, trimming or normalising. */
    static int end(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = word(bytes, at);
            // A borrow or a carry spoils only the bytes after one that is found.
            long found = ((word - '#' * ONES) | (word + ONES) | word | ((word ^ ('\\' * ONES)) - ONES)) & HIGH_BITS;
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] >= '#' && bytes[at] <= '~' && bytes[at] != '\\') {
            at++;
        }
        return at;
    }

    /**
     * Where the string, object or list that starts a range ends, judging by its quotes and brackets alone.
     *
     * @return negative if it does not end, has a control character, or is nested deeper than {@code maxDepth}
     */
    public static int valueEnd(byte[] bytes, int from, int to, int maxDepth) {
        int depth = 0;
        int at = from;
        do {
            if (at >= to) {
                return -1;
            }
            byte sign = bytes[at++];
            if (sign == '"') {
                for (at = end(bytes, at, to); at < to && bytes[at] != '"'; at = end(bytes, at, to)) {
                    if (bytes[at] >= 0 && bytes[at] < ' ') {
                        return -1;
                    }
                    at += bytes[at] == '\\' ? 2 : 1;
                }
                at++;
            } else if (sign < ' ') {
                return -1;
            }
            depth += sign == '{' || sign == '[' ? 1 : sign == '}' || sign == ']' ? -1 : 0;
        } while (depth > 0 && depth <= maxDepth);
        return depth == 0 && at <= to ? at : -1;
    }

    /** Whether JSON has only one compact spelling, and this is it: ASCII with no escape, no white space, and only natural numbers. */
    public static boolean isCompact(byte[] json) {
        boolean inText = false;
        for (int at = 0; at < json.length; at = inText ? end(json, at + 1, json.length) : at + 1) {
            byte sign = json[at];
            boolean exponent = sign == 'E' || (sign == 'e' && (at == 0 || json[at - 1] <= '9'));
            if (sign < ' ' || sign == '\\' || (!inText && (sign == ' ' || sign == '.' || sign == '-' || exponent))) {
                return false;
            }
            inText ^= sign == '"';
        }
        return true;
    }

    /** Whether a range starts with some bytes. For so few, this is several times as quick as {@code Arrays.equals}. */
    static boolean startsWith(byte[] bytes, int from, int to, byte[] start) {
        if (start.length > to - from) {
            return false;
        }
        int last = start.length - Long.BYTES;
        if (last < 0) {
            return Arrays.equals(start, 0, start.length, bytes, from, from + start.length);
        }
        for (int at = 0; at < last; at += Long.BYTES) {
            if (word(start, at) != word(bytes, from + at)) {
                return false;
            }
        }
        return word(start, last) == word(bytes, from + last);
    }

    static int hash(byte[] bytes, int from, int to) {
        long hash = (long) to - from;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = Long.rotateLeft(hash, 23) * 31 + word(bytes, at);
        }
        for (; at < to; at++) {
            hash = hash * 31 + bytes[at];
        }
        return (int) ((hash * 0x9E37_79B9_7F4A_7C15L) >>> 32);
    }

    private static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }
}
