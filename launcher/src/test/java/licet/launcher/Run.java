package licet.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import licet.policy.json.Json;

/** A command run in this process. */
record Run(int status, String out, String err) {
    static Run licet(Object... args) {
        return with(Map.of(), args);
    }

    static Run with(Map<String, String> environment, Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        int status = Main.run(words, environment, new PrintWriter(out), new PrintWriter(err));
        return new Run(status, out.toString(), err.toString());
    }

    List<JsonNode> results() {
        return out.lines().map(line -> Json.parseOwn(line.getBytes(UTF_8))).toList();
    }
}
