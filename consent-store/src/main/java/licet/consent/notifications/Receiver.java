package licet.consent.notifications;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import licet.policy.json.Json;
import licet.runtime.auth.Secret;
import licet.runtime.kafka.Cluster;

/**
 * Where one webhook goes, as the registry holds it.
 *
 * @param round rises whenever an admin has it send again. Each round has a consumer group of its own, which keeps its position.
 * @param log the ID of the consent log on which the round began
 */
record Receiver(String id, URI url, List<String> types, long createdAt, int round, String log) {
    static Receiver of(JsonNode fact) {
        return new Receiver(
                fact.path("id").asText(),
                URI.create(fact.path("url").asText()),
                fact.path("types").valueStream().map(JsonNode::asText).toList(),
                fact.path("createdAt").asLong(),
                fact.path("round").asInt(),
                fact.path("log").asText());
    }

    ObjectNode fact() {
        ObjectNode fact = Json.object()
                .put("id", id)
                .put("url", url.toString())
                .put("round", round)
                .put("log", log)
                .put("createdAt", createdAt);
        types.forEach(fact.putArray("types")::add);
        return fact;
    }

    Receiver nextRound(String onLog) {
        return new Receiver(id, url, types, createdAt, round + 1, onLog);
    }

    String group(Cluster cluster) {
        return cluster.settings().prefix() + "licet-webhook-" + id + "-" + round;
    }

    boolean isEncrypted() {
        return url.getScheme().equals("https");
    }

    /** It is derived, and so stored nowhere. */
    String secret(Secret installation) {
        return "whsec_" + Base64.getEncoder().encodeToString(installation.key("webhook/" + id));
    }
}
