package licet.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import licet.launcher.Main;
import licet.policy.json.Json;

/** A command run in this process. */
public record CommandRun(int status, String out, String err) {
    public static CommandRun licet(Object... args) {
        return with(Map.of(), args);
    }

    public static CommandRun with(Map<String, String> environment, Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        int status = Main.run(words, environment, new PrintWriter(out), new PrintWriter(err));
        return new CommandRun(status, out.toString(), err.toString());
    }

    public List<JsonNode> results() {
        return out.lines().map(line -> Json.parseOwn(line.getBytes(UTF_8))).toList();
    }
}
