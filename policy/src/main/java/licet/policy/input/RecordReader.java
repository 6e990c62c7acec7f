package licet.policy.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import licet.policy.json.Json;
import licet.policy.model.Refusal;

/** The one place where input is read. */
public final class RecordReader {
    private RecordReader() {}

    /** Streams an input into a sink. Bad content is reported to the sink; only the stream's own failure is thrown. */
    public static void read(InputStream in, InputOptions options, RecordSink sink) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        long number = 0;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            number++;
            if (line.isBlank()) {
                continue;
            }
            JsonNode node;
            try {
                node = Json.parse(line);
            } catch (Refusal e) {
                sink.refused(number, e.reason());
                continue;
            }
            for (JsonNode record : node.isArray() ? node : List.of(node)) {
                sink.record(number, record);
            }
        }
    }
}
