package licet.policy.json;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * Who sent an event, and when Licet got it. It travels beside the event, so that no input can set it.
 *
 * @param sender the role and name in a token, or {@code topic:} and a topic's name
 * @param receivedAt epoch milliseconds
 */
public record Provenance(String sender, long receivedAt) {
    /** Null for a result that an earlier release stored, which kept neither. */
    static @Nullable Provenance of(JsonNode result) {
        return result.has("sender")
                ? new Provenance(
                        result.path("sender").asText(),
                        result.path("receivedAt").asLong())
                : null;
    }
}
