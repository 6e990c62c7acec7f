package licet.system.harness;

import static licet.system.harness.Records.T0;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import licet.policy.json.Json;

/** Random consents, application policies and events, so close in time and owner that they keep overruling each other. */
public record RandomHistory(List<String> applications, List<String> consents, List<String> events) {
    private static final List<String> PURPOSES = List.of("svpu:Health", "svpu:News", "svpu:Current", "svpu:Marketing");

    /** The same seed gives the same history; the tag sets its subjects and applications apart. */
    public static RandomHistory random(long seed, String tag, int subjects, int eventCount) {
        Random random = new Random(seed);
        Supplier<String> purpose = () -> PURPOSES.get(random.nextInt(PURPOSES.size()));
        Supplier<Long> time = () -> T0 + random.nextInt(12) * Duration.ofDays(5).toMillis();
        RandomHistory history = new RandomHistory(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < 4; i++) {
            ObjectNode record =
                    Json.object().put("process", tag + "app" + i % 2).put("timestamp", time.get());
            record.putArray("simplePolicies")
                    .add(Records.policy(purpose.get())
                            .put(
                                    "legalBasis",
                                    List.of("contract", "consent", "legitimate-interest")
                                            .get(i % 3)));
            history.applications.add(record.toString());
        }
        for (int i = 0; i < 5 * subjects; i++) {
            String[] purposes =
                    Stream.generate(purpose).limit(random.nextInt(3)).toArray(String[]::new);
            ObjectNode record = Records.consent(tag + random.nextInt(subjects), time.get(), purposes);
            if (random.nextBoolean()) {
                record.put("consentID", "id" + random.nextInt(2));
                if (random.nextInt(4) == 0) {
                    record.putArray("objections").addObject().put("purpose", purpose.get());
                }
            }
            if (random.nextInt(4) == 0) {
                record.put(
                        "expires",
                        record.get("timestamp").asLong() + Duration.ofDays(5).toMillis());
            }
            history.consents.add(record.toString());
        }
        for (int i = 0; i < eventCount; i++) {
            ObjectNode event = Records.event(tag + i, tag + random.nextInt(subjects), time.get(), purpose.get())
                    .put("process", tag + "app" + random.nextInt(3));
            history.events.add(
                    (random.nextInt(8) == 0 ? event.retain("eventID", "userID", "timestamp", "process") : event)
                            .toString());
        }
        return history;
    }

    /** What {@code licet check} says of it, as {@link #comparable} results. */
    public List<JsonNode> expected(Path folder) throws IOException {
        List<Object> words = new ArrayList<>(List.of(
                "check",
                "--consents",
                Files.write(folder.resolve("consents.jsonl"), consents),
                "--events",
                Files.write(folder.resolve("events.jsonl"), events)));
        if (!applications.isEmpty()) {
            words.addAll(List.of("--applications", Files.write(folder.resolve("applications.jsonl"), applications)));
        }
        CommandRun run = CommandRun.licet(words.toArray());
        assertThat(run.status()).as(run.err()).isZero();
        return comparable(run.results());
    }

    /** Results in one order, without the fields that tell who sent them, and when and how often they were judged. */
    public static List<JsonNode> comparable(List<JsonNode> results) {
        return results.stream()
                .<JsonNode>map(result -> result.<ObjectNode>deepCopy()
                        .remove(List.of(
                                "checkedAt",
                                "revision",
                                "revised",
                                "revisedAt",
                                "firstVerdict",
                                "sender",
                                "receivedAt")))
                .sorted(Comparator.comparing(result -> result.get("eventID").asText()))
                .toList();
    }
}
