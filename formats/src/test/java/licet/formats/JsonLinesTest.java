package licet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import licet.formats.input.InputOptions;
import licet.formats.input.RecordSink;
import licet.policy.json.Json;
import licet.policy.json.PlainJson;
import org.junit.jupiter.api.Test;

/** Taking leading lines as bytes must change nothing: not a record, a line number or a refusal. */
class JsonLinesTest {
    private static final String LINE = "{\"timestamp\":1711786305133,\"userID\":\"ana\",\"data\":\"svd:Health\"}";
    private static final List<String> ODD = List.of(
            "",
            "  ",
            "{\"userID\":",
            "{\"userID\":\n\"bob\"}",
            "{\"userID\":\"é\"}",
            LINE + LINE,
            "[" + LINE + "]",
            "{broken}",
            "words",
            "{\"userID\":\"ana\",\"colour\":\"" + "x".repeat(70_000) + "\"}");

    @Test
    void read_linesTakenAsBytes_givesTheSame() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 400; i++) {
            List<String> lines = new ArrayList<>(Collections.nCopies(i % 40 == 0 ? 2_500 : random.nextInt(1, 5), LINE));
            int leading = lines.size();
            for (int more = random.nextInt(4); more > 0; more--) {
                lines.add(random.nextBoolean() ? LINE : ODD.get(random.nextInt(ODD.size())));
            }
            String end = random.nextBoolean() ? "\n" : "\r\n";
            byte[] input = (String.join(end, lines) + (random.nextBoolean() ? end : "")).getBytes(UTF_8);

            Transcript quick = new Transcript(input, true);

            assertThat(quick.taken).isGreaterThanOrEqualTo(leading);
            assertThat(quick.said).isEqualTo(new Transcript(input, false).said);
        }
    }

    private static final class Transcript implements RecordSink {
        final List<String> said = new ArrayList<>();
        private final boolean takes;
        int taken;

        Transcript(byte[] input, boolean takes) throws IOException {
            this.takes = takes;
            RecordReader.read(
                    new ByteArrayInputStream(input),
                    new InputOptions(InputOptions.Content.EVENTS, null, Map.of()),
                    this);
        }

        @Override
        public boolean takeLine(long line, byte[] bytes, int from, int to) {
            if (!takes || PlainJson.event(bytes, from, to, Read.NOW) == null) {
                return false;
            }
            taken++;
            record(line, Json.parse(Arrays.copyOfRange(bytes, from, to)));
            return true;
        }

        @Override
        public void record(long line, JsonNode record) {
            said.add(line + " " + record);
        }

        @Override
        public void refused(long line, String reason) {
            said.add(line + " refused: " + reason);
        }

        @Override
        public void warning(long line, String warning) {
            said.add(line + " warning: " + warning);
        }
    }
}
