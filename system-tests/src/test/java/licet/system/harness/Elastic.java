package licet.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Plain requests about an installation's indices, as their operator would send them. */
public record Elastic(Installation licet) {
    /** The path starts with an index's name, without the installation's prefix. */
    public JsonNode send(String method, String path, String body) {
        return sendToServer(method, licet.prefix + path, body);
    }

    public JsonNode sendToServer(String method, String path, String body) {
        return new Api(licet.servers.elasticsearch, null, null)
                .send(method, "/" + path, body.getBytes(UTF_8), "Content-Type", "application/json")
                .ok();
    }

    /** The names of the indices that a pattern finds, itself or through an alias. */
    public List<String> indices(String pattern) {
        return send("GET", pattern + "/_settings", "").properties().stream()
                .map(index -> index.getKey().substring(licet.prefix.length()))
                .toList();
    }
}
