package licet.formats.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Base64;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;

/** Undoes the encodings in which an ID is not a word of a refused record's text. None needs the record to be whole. */
public final class EncodedText {
    private static final Pattern ESCAPE = Pattern.compile("\\\\++(?:u(\\p{XDigit}{4})|([nrt])|(?=[\"/]))");

    /** The Base64 of a JSON object starts with "ey" or "ew". */
    private static final Pattern JSON_IN_BASE64 = Pattern.compile("(?<![\\w+/])e[wy][A-Za-z0-9+/]{8,}+");

    private static final Pattern BINARY = Pattern.compile("[\\p{Cntrl}&&[^\\t\\r\\n]]");

    /** The bytes that Schema Registry puts before a record. */
    private static final int REGISTRY_BYTES = 5;

    private EncodedText() {}

    /** The start of some bytes. If they are gzipped, that is the start of what they unpack to, up to any damage. */
    public static byte[] unpacked(byte[] bytes, int limit) {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        try (InputStream in = new InputBytes(new ByteArrayInputStream(bytes), Long.MAX_VALUE)) {
            IOUtils.copyLarge(in, plain, 0, limit);
        } catch (IOException e) {
            // What came before the damage is still somebody's data.
        }
        return plain.size() == 0 ? Arrays.copyOf(bytes, Math.min(bytes.length, limit)) : plain.toByteArray();
    }

    /** A text, the same without JSON's escapes, and the JSON that it has in Base64, as a CloudEvent may. */
    public static Stream<String> readings(String text) {
        Stream<String> inner = JSON_IN_BASE64
                .matcher(text)
                .results()
                .map(found -> new String(Base64.decodeBase64(found.group()), UTF_8));
        return Stream.concat(Stream.of(text), inner)
                .flatMap(reading -> Stream.of(reading, unescaped(reading)))
                .distinct();
    }

    /** A text in which the JSON that it has in Base64 is edited. The edit gets each byte as one character. If it keeps their number, the text keeps its length. */
    public static String editInBase64(String text, UnaryOperator<String> edit) {
        return JSON_IN_BASE64.matcher(text).replaceAll(found -> {
            String plain = new String(Base64.decodeBase64(found.group()), ISO_8859_1);
            String edited = edit.apply(plain);
            return edited.equals(plain)
                    ? found.group()
                    : StringUtils.rightPad(
                            Base64.encodeBase64String(edited.getBytes(ISO_8859_1))
                                    .replace("=", ""),
                            found.group().length(),
                            'A');
        });
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape -> escape.group(1) != null
                        ? Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)))
                        : escape.group(2) != null ? "\n" : "");
    }

    /**
     * What may be the strings in binary data. Protobuf puts a string's length before it, and Avro twice that. The length and the byte
     * after the string may look like letters, so such a string need not be a word.
     */
    public static List<String> binaryStrings(String text) {
        List<String> strings = new ArrayList<>();
        if (!BINARY.matcher(text).find()) {
            return strings;
        }
        // A byte that was not UTF-8 is no part of an ID, and separates what is around it as a control character does.
        byte[] bytes = text.replace('\uFFFD', '\0').getBytes(UTF_8);
        BitSet afterString = new BitSet();
        afterString.set(REGISTRY_BYTES);
        for (int at = 0; at < bytes.length; at++) {
            if (isControl(bytes[at]) || (at > 0 && isControl(bytes[at - 1])) || afterString.get(at)) {
                addString(bytes, at + 1, bytes[at], strings);
                // In Avro the next field's length follows at once.
                if (bytes[at] % 2 == 0 && addString(bytes, at + 1, bytes[at] / 2, strings)) {
                    afterString.set(at + 1 + bytes[at] / 2);
                }
            }
        }
        return strings;
    }

    private static boolean addString(byte[] bytes, int from, int length, List<String> strings) {
        return length > 0
                && from + length <= bytes.length
                && IntStream.range(from, from + length).noneMatch(i -> isControl(bytes[i]))
                && strings.add(new String(bytes, from, length, UTF_8));
    }

    private static boolean isControl(byte value) {
        return value >= 0 && value < ' ';
    }
}
