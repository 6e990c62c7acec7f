package licet.policy.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.fail;

import java.util.List;
import java.util.Random;
import licet.policy.model.Event;
import licet.policy.model.Version;
import licet.policy.rdf.RandomVersions;
import org.junit.jupiter.api.Test;

/** Holds the reader of bytes to the reader of trees. */
class PlainJsonTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final String USUAL = """
{"timestamp":1711786305133,"process":"tracker","purpose":"http://www.specialprivacy.eu/vocabs/purposes#Health",\
"processing":"svpr:Analyze","recipient":"svr:Ours","storage":{"location":"svl:EU","days":30},"type":"sharing",\
"userID":"5eed0000-0000-4000","data":["svd:Location", "svd:Health"],"eventID":"e-1"}""";
    private static final List<String> PIECES = List.of(
            "\"",
            "\\",
            "{",
            "}",
            "[",
            "]",
            ",",
            ":",
            " ",
            "\n",
            "\t",
            "0",
            "9",
            "-",
            ".",
            "e",
            "#",
            "é",
            "\177",
            "\0",
            "null",
            "\\u0041",
            "\"\"",
            "[]",
            "\"dataCollection\":\"svd:Date\",",
            "\"userID\":\"bob\",");

    @Test
    void event_asProgramsWriteIt_isRead() {
        byte[] json = USUAL.getBytes(UTF_8);

        assertThat(PlainJson.event(json, 0, json.length, NOW)).isEqualTo(general(json));
    }

    @Test
    void event_mutated_isWhatTheGeneralReaderGivesOrNothing() {
        Random random = new Random(1);
        RandomVersions others = new RandomVersions(1);
        int read = 0;
        for (int i = 0; i < 60_000; i++) {
            String text = mutated(i % 10 == 0 ? new String(EventJson.write(others.event()), UTF_8) : USUAL, random);
            byte[] json = text.getBytes(UTF_8);
            byte[] amid = ("\"}" + text + "\"}1").getBytes(UTF_8);

            Event plain = PlainJson.event(amid, 2, 2 + json.length, NOW);

            if (plain != null) {
                read++;
                assertThatCode(() -> assertThat(plain).isEqualTo(general(json)))
                        .as("%s", text)
                        .doesNotThrowAnyException();
            }
        }
        assertThat(read).isBetween(20_000, 50_000);
    }

    @Test
    void write_anyEvent_isReadBack() {
        RandomVersions random = new RandomVersions(2);
        for (int i = 0; i < 2_000; i++) {
            Event event = random.event();

            assertThat(EventJson.read(EventJson.write(event), NOW)).isEqualTo(event);
        }
    }

    @Test
    void readPlainConsent_mutated_isWhatTheGeneralReaderGivesOrNothing() {
        String policy =
                "{\"dataCollection\":[\"svd:Health\",\"svd:Date\"],\"purpose\":\"svpu:News\",\"processing\":\"svpr:Copy\",\"recipient\":\"svr:Ours\",\"storage\":\"svl:EU\"}";
        String consent =
                "{\"timestamp\":1711786305133,\"evidence\":{\"simplePolicies\":[1]},\"unreadable\":0,\"simplePolicies\":[%s, %<s,%s],\"userID\":\"ana\",\"expires\":1811786305133}"
                        .formatted(policy, policy.replace("News", "Arts"));
        Random random = new Random(1);
        Arrival arrival = Arrival.of(NOW, "test");
        int read = 0;
        for (int i = 0; i < 30_000; i++) {
            String text = mutated(consent, random);
            byte[] amid = ("]}" + text + "]}").getBytes(UTF_8);

            Version plain = VersionJson.readPlainConsent(amid, 2, amid.length - 2, arrival);

            if (plain != null) {
                read++;
                assertThatCode(() -> assertThat(plain)
                                .isEqualTo(VersionJson.read(
                                        Version.Kind.CONSENT, Json.parse(text), arrival, warning -> fail(warning))))
                        .as("%s", text)
                        .doesNotThrowAnyException();
            }
        }
        assertThat(read).isBetween(10_000, 25_000);
    }

    private static String mutated(String record, Random random) {
        StringBuilder text = new StringBuilder(record);
        for (int changes = random.nextInt(3); changes > 0 && text.length() > 1; changes--) {
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(random.nextInt(5) == 0 ? 40 : 2),
                    random.nextBoolean() ? "" : PIECES.get(random.nextInt(PIECES.size())));
        }
        return text.toString();
    }

    private static Event general(byte[] json) {
        return EventJson.read(Json.parse(json), Arrival.of(NOW, ""), warning -> fail(warning));
    }
}
