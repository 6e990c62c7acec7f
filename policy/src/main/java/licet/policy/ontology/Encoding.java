package licet.policy.ontology;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Turns bytes into text. Nothing is guessed, since a wrong guess would give a withdrawal to somebody else. */
public final class Encoding {
    /** Stands for bytes that are not text in the encoding, so that a reader can refuse just the record around them. */
    public static final char UNDECODABLE = '\0';

    private Encoding() {}

    /** The text in the encoding of its byte order mark, or else the declared one, or else UTF-8. */
    public static Reader reader(InputStream in, @Nullable Charset declared) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = bytes.hasBOM()
                ? Charset.forName(bytes.getBOMCharsetName())
                : declared != null ? declared : StandardCharsets.UTF_8;
        return new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODABLE)));
    }
}
