package licet.transparency.index;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import licet.policy.json.Json;
import licet.transparency.index.Indices.Family;

/** The mappings and settings that a new index gets. */
public final class Templates {
    private Templates() {}

    /** The body of a family's index template. {@code shards} is the number for results. */
    public static InputStream of(Family family, int shards) {
        ObjectNode template = Json.object();
        template.putObject("template")
                .<ObjectNode>set("mappings", mappings(family))
                .putObject("settings")
                .put("number_of_shards", family == Family.RESULTS ? shards : 1)
                .put("auto_expand_replicas", "0-1")
                .put("refresh_interval", "1s")
                .put("merge.policy.expunge_deletes_allowed", 0)
                // Elasticsearch's own default on 8 cores or more. With a single thread, new segments pile up behind a
                // large merge, and each document's ID is looked up in all of them.
                .put("merge.scheduler.max_thread_count", 4)
                .put("codec", "best_compression");
        return new ByteArrayInputStream(Json.bytes(template));
    }

    static JsonNode mappings(Family family) {
        try (InputStream in = requireNonNull(Templates.class.getResourceAsStream(family.key() + "-mappings.json"))) {
            return Json.parse(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
