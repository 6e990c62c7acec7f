package licet.runtime.consentlog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import licet.policy.json.Json;
import licet.runtime.failure.NewerFormat;

/**
 * The key under which backups hold some subjects' data: one subject's, or those whom a refused record names.
 *
 * @param subjects their pseudonyms
 * @param erased the sum of the times of their erasures when the key was made. Any later erasure raises that sum, and
 *     so ends the key, while a subject who returns gets one that the old erasure does not touch.
 * @param material 32 random bytes, in Base64
 */
public record BackupKey(List<String> subjects, long erased, String material) {
    static final int FORMAT = 1;

    private static final SecureRandom RANDOM = new SecureRandom();

    public static BackupKey create(List<String> subjects, Erasures erasures) {
        byte[] material = new byte[32];
        RANDOM.nextBytes(material);
        return new BackupKey(
                subjects, erased(subjects, erasures), Base64.getEncoder().encodeToString(material));
    }

    public static BackupKey read(JsonNode record) {
        NewerFormat.check("a backup key", record.path("format").asInt(), FORMAT);
        return new BackupKey(
                record.path("subjects").valueStream().map(JsonNode::asText).toList(),
                record.path("erased").asLong(),
                record.path("key").asText());
    }

    public JsonNode json() {
        ObjectNode record = Json.object().put("format", FORMAT);
        subjects.forEach(record.putArray("subjects")::add);
        return record.put("erased", erased).put("key", material);
    }

    public byte[] bytes() {
        return Base64.getDecoder().decode(material);
    }

    /** Whether one of its subjects has been erased since it was made. */
    public boolean isEnded(Erasures erasures) {
        return erased(subjects, erasures) > erased;
    }

    /** Whether its maker knew just these erasures of its subjects, so that what they leave may be put under it. */
    public boolean isCurrent(Erasures erasures) {
        return erased(subjects, erasures) == erased;
    }

    private static long erased(List<String> subjects, Erasures erasures) {
        return subjects.stream().mapToLong(erasures::timeOf).sum();
    }
}
