package licet.generator;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import licet.policy.json.Json;
import licet.policy.json.Names;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;

/** The lists of values in the original generator's config file. A list that is left out is empty, and takes its default. */
public record ValueLists(Map<String, List<String>> lists) {
    public static final String PROCESS = "process";
    public static final String USER = "userID";
    public static final List<String> KEYS =
            List.of(PROCESS, "purpose", "processing", "recipient", "storage", USER, "data");
    public static final ValueLists NONE = new ValueLists(Map.of());

    /**
     * Reads a config file, which may list millions of users.
     *
     * @throws Refusal if it is anything but an object of such lists
     */
    public static ValueLists read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new Refusal(file + " is a folder, not a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return of(Json.MAPPER.readTree(in));
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
            throw new Refusal(file + line, Json.malformed(e).reason());
        } catch (Refusal e) {
            throw new Refusal(file.toString(), e.reason());
        }
    }

    private static ValueLists of(JsonNode config) {
        if (!config.isObject()) {
            throw new Refusal("expected a JSON object with some of the lists " + KEYS);
        }
        Map<String, List<String>> lists = new HashMap<>();
        for (Map.Entry<String, JsonNode> list : config.properties()) {
            String key = list.getKey();
            if (!KEYS.contains(key)) {
                throw new Refusal("unknown key " + Refusal.quote(key) + NearMiss.hint(key, KEYS));
            }
            if (!list.getValue().isArray() && !list.getValue().isNull()) {
                throw new Refusal(key, "expected a list");
            }
            lists.put(
                    key,
                    IntStream.range(0, list.getValue().size())
                            .mapToObj(i ->
                                    name(key + "[" + i + "]", list.getValue().get(i)))
                            .distinct()
                            .toList());
        }
        return new ValueLists(lists);
    }

    private static String name(String field, JsonNode value) {
        if (!value.isTextual() && !value.isIntegralNumber()) {
            throw new Refusal(field, "expected a string");
        }
        return Names.of(field, value.asText());
    }

    public List<String> get(String key) {
        return lists.getOrDefault(key, List.of());
    }
}
