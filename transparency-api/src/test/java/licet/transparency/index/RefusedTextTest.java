package licet.transparency.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusedTextTest {
    private static final String PREFIX = "http://example.org/users/";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"userID\":\"bob\",\"days\":1}",
                "{\"userID\":\"bob\",\"days\":1, broken",
                "{\n  \"storage\": {\n    \"days\": 1\n  },\n  \"user_id\": \"bob\",\n",
                "{\"userID\":\"bob\",\"note\":\"} 1 {\",\"days\":1}\n{\"userID\":\"bob\",\"days\":1",
                "[\n  {\"userID\":\"bob\",\"days\":1},\n  {\"userID\":\"bob\"}\n]",
                "12:00 thread 1 INFO {\"userID\":\"bob\"}",
                "days;\"userID\";note\r\n1;bob;\"a;1\"\r\n",
                "<http://example.org/e> <http://example.org/of> <" + PREFIX + "bob> ;\n <http://example.org/days> 1"
            })
    void record_thatNamesItsSubject_isAboutNobodyElse_whateverItsKey(String value) {
        assertThat(about(new RefusedText("1", value, false))).containsExactly("bob");
        assertThat(about(new RefusedText("1", value, true))).containsExactly("bob");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ana did something",
                "{\"userID\":\"bob\", broken\n{\"user\":\"ana\"}",
                "[{\"userID\":\"bob\"},{\"user\":\"ana\"}]",
                "{\"userID\":\"bob\"}\nana,walk",
                "{\"userID\":\"ana",
                "what,userID\nrun,bob\nwalk,far,ana",
                "@prefix u: <" + PREFIX + "> . u:ana u:knows <" + PREFIX + "bob> .",
                "\0\0\0\0\7x\0ana\0and some more binary data"
            })
    void part_thatNamesNoSubject_mayBeAboutAnyOfItsWords(String value) {
        assertThat(about(new RefusedText("", value, false))).contains("ana");
    }

    @Test
    void key_countsWhereTheValueNamesNobody() {
        assertThat(new RefusedText("{\"userID\": \"ana\"}", "", true).subjects(PREFIX))
                .containsExactly("ana");
        assertThat(new RefusedText("ana", "{\"userID\":\"bob\"}\n{\"days\":1}", true).subjects(PREFIX))
                .containsExactly("bob", "ana");
    }

    @Test
    void number_isReadWhole() {
        assertThat(about(new RefusedText("", "{\"userID\": 1001.0, broken", false)))
                .containsExactly("1001");
        assertThat(about(new RefusedText("", "{\"userID\": 1e3-x, broken", false)))
                .doesNotContain("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE", "UTF-8"})
    void decode_findsTheSubjectInUtf16(String charset) {
        byte[] bytes = "{\"userID\":\"Zoë\",\"days\":1}".getBytes(Charset.forName(charset));
        RefusedText text = new RefusedText("", RefusedText.decode(bytes, 1_000, UTF_8), false);

        assertThat(about(text)).containsExactly("Zoë");
        assertThat(text.owner()).isEqualTo("Zoë");
    }

    private static Set<String> about(RefusedText text) {
        Set<String> ids = new HashSet<>(text.subjects(PREFIX));
        ids.addAll(text.mentions(PREFIX));
        return ids;
    }
}
