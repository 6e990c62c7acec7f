package licet.system.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import licet.policy.json.Json;

/** Small JSON records for tests. */
public final class Records {
    /** 1 March 2024. */
    public static final long T0 = 1_709_251_200_000L;

    private Records() {}

    /** A policy that allows anything for one purpose. */
    public static ObjectNode policy(String purpose) {
        return Json.object()
                .put("data", "spl:AnyData")
                .put("processing", "spl:AnyProcessing")
                .put("purpose", purpose)
                .put("recipient", "spl:AnyRecipient")
                .put("storage", "spl:AnyLocation");
    }

    /** With no purposes, a withdrawal; with no time, one that takes the time of receipt. */
    public static ObjectNode consent(String subject, Long time, String... purposes) {
        ObjectNode consent = Json.object().put("userID", subject).put("timestamp", time);
        consent.putArray("simplePolicies")
                .addAll(Arrays.stream(purposes).map(Records::policy).toList());
        return consent;
    }

    public static ObjectNode event(String id, String subject, Long time, String purpose) {
        return Json.object()
                .put("eventID", id)
                .put("userID", subject)
                .put("timestamp", time)
                .put("process", "coach")
                .put("data", "svd:Location")
                .put("processing", "svpr:Collect")
                .put("purpose", purpose)
                .put("recipient", "svr:Ours")
                .put("storage", "svl:EU");
    }

    /** Each result's reason, by its event's ID. */
    public static Map<String, String> reasons(List<JsonNode> results) {
        return results.stream()
                .collect(Collectors.toMap(
                        result -> result.get("eventID").asText(),
                        result -> result.get("reason").asText()));
    }
}
