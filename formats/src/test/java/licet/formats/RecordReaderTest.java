package licet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import licet.formats.input.Format;
import licet.formats.input.InputOptions;
import licet.formats.input.InputOptions.Content;
import licet.formats.input.InputText;
import licet.formats.input.InputTooLarge;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecordReaderTest {
    private static final InputOptions JSON = new InputOptions(Content.EVENTS, Format.JSON, Map.of());

    @ParameterizedTest
    @MethodSource("licet.formats.Samples#events")
    void read_anyFormatHoweverSaved_givesTheSameEvent(String sample) throws IOException {
        List<String> expected = Read.events(Samples.EVENT).identities();
        assertThat(expected).hasSize(1);
        for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")) {
            for (String mark : charset.equals("UTF-8") ? List.of("", "\uFEFF") : List.of("\uFEFF")) {
                for (String lineEnd : List.of("\n", "\r\n", "\r")) {
                    byte[] saved = (mark + sample.replace("\n", lineEnd)).getBytes(Charset.forName(charset));
                    assertThat(Read.of(Content.EVENTS, saved).identities())
                            .as(charset)
                            .isEqualTo(expected);
                    assertThat(Read.of(Content.EVENTS, Samples.gzip(saved)).identities())
                            .isEqualTo(expected);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("licet.formats.Samples#consents")
    void read_consentCutAnywhere_isWholeOrAbsent(String sample) throws IOException {
        String whole = Read.consents(Samples.CONSENT).identities().get(0);
        assertThat(Read.consents(sample).identities()).containsExactly(whole);
        for (byte[] bytes : List.of(sample.getBytes(UTF_8), Samples.gzip(sample.getBytes(UTF_8)))) {
            for (int length = 0; length < bytes.length; length++) {
                assertThat(Read.of(Content.CONSENTS, Arrays.copyOf(bytes, length)).versions)
                        .as("%d bytes", length)
                        .allMatch(version -> version.identity().equals(whole));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("licet.formats.Samples#events")
    void read_otherEncodingWithoutAMark_isRefusedUnlessNamed(String sample) {
        for (String charset : List.of("windows-1252", "UTF-16LE", "UTF-16BE")) {
            byte[] saved = (sample + "\n").replace("j%C3%BCrgen", "jürgen").getBytes(Charset.forName(charset));
            Read unnamed = Read.of(Content.EVENTS, saved);

            assertThat(unnamed.events).as(charset).isEmpty();
            assertThat(unnamed.refusals).as(charset).first().asString().contains("--charset");
            assertThat(Read.of(Content.EVENTS, saved, "charset", charset).identities())
                    .isEqualTo(Read.events(Samples.EVENT).identities());
        }
    }

    @Test
    void read_legacyEncoding_isReadAsNamed() {
        byte[] polish = "\n{\"userID\": \"Łucja\"}".getBytes(Charset.forName("windows-1250"));

        assertThat(Read.of(Content.EVENTS, polish, "charset", "windows-1250")
                        .events
                        .get(0)
                        .subject())
                .isEqualTo("Łucja");
        assertThat(Read.of(Content.EVENTS, polish, "charset", "utf-8").refusals)
                .containsExactly("2: " + InputText.UNDECODABLE_REASON);
        assertThatThrownBy(() -> Read.events("", "charset", "klingon"))
                .hasMessageStartingWith("charset: \"klingon\" is not");
    }

    @Test
    void read_spreadsheet_saysWhatItIs() {
        assertThat(Read.events("PK\3\4...").refusals)
                .containsExactly("1: this is not text, but a zip file or a spreadsheet; unpack it, or save it as CSV");
    }

    @Test
    void read_joinedGzipFiles_readsThemAll() throws IOException {
        byte[] member = Samples.gzip(Samples.EVENT.getBytes(UTF_8));
        Read read = Read.events("");
        RecordReader.read(
                new SequenceInputStream(new ByteArrayInputStream(member), new ByteArrayInputStream(member)),
                JSON,
                read);

        assertThat(read.lines).containsExactly(1L, 2L);
    }

    @Test
    void read_gzipCutShort_isReported() throws IOException {
        byte[] packed = Samples.gzip(Samples.EVENT.repeat(3).getBytes(UTF_8));
        Read read = Read.of(Content.EVENTS, Arrays.copyOf(packed, packed.length - 3));

        assertThat(read.events).hasSize(3);
        assertThat(read.refusals).containsExactly("4: the gzip data is damaged or cut short; the rest was not read");
    }

    @ParameterizedTest
    @MethodSource("licet.formats.Samples#events")
    void read_gzipBomb_stopsAtTheCap(String sample) throws IOException {
        ByteArrayInputStream bomb =
                new ByteArrayInputStream(Samples.gzip((sample + "\n".repeat(40 << 20)).getBytes(UTF_8)));
        InputOptions options = new InputOptions(Content.EVENTS, null, Map.of());

        assertThatThrownBy(() -> RecordReader.read(bomb, options, Read.events(""), 500_000))
                .isInstanceOf(InputTooLarge.class)
                .hasMessageContaining("500000 bytes");
        assertThat(bomb.available()).isPositive();
    }

    @Test
    void read_smallInputThatUnfoldsHugely_stopsAtTheCap() {
        List<String> terms = IntStream.range(0, 900).mapToObj(i -> ":t" + i).toList();
        String shared = Samples.PREFIXES + ":p spl:hasData " + String.join(",", terms) + " .\n"
                + "[] a svp:Consent ; svp:simplePolicy :p .\n".repeat(1_000);
        String listed = "userID,status,purpose\n" + ("ana,granted," + "a|".repeat(900) + "\n").repeat(20);
        InputOptions options = new InputOptions(Content.CONSENTS, null, Map.of());

        for (String input : List.of(shared, listed)) {
            assertThatThrownBy(() -> RecordReader.read(
                            new ByteArrayInputStream(input.getBytes(UTF_8)), options, Read.consents(""), 100_000))
                    .isInstanceOf(InputTooLarge.class)
                    .hasMessageStartingWith("the input unfolds to more than 8 times the limit");
        }
    }

    @Test
    void read_streamThatFails_throwsItsFailure() {
        IOException failure = new EOFException("the client hung up");
        InputStream failing =
                new SequenceInputStream(new ByteArrayInputStream(Samples.EVENT.getBytes(UTF_8)), new InputStream() {
                    @Override
                    public int read() throws IOException {
                        throw failure;
                    }

                    @Override
                    public int read(byte[] into, int offset, int length) throws IOException {
                        throw failure;
                    }
                });

        assertThatThrownBy(() -> RecordReader.read(failing, JSON, Read.events("")))
                .isSameAs(failure);
    }
}
