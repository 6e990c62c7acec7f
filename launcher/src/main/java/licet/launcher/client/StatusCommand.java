package licet.launcher.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.launcher.options.ExitStatus;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code licet status}. */
@Command(
        name = "status",
        description = "Shows a running installation on one screen. Exits 1 if anything is wrong with it.")
public final class StatusCommand implements Callable<Integer> {
    @Mixin
    ApiClientOptions remote;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        JsonNode status = remote.connect().json("GET", "/v1/status", new byte[0]);
        PrintWriter out = spec.commandLine().getOut();
        JsonNode kafka = status.path("kafka");
        JsonNode elasticsearch = status.path("elasticsearch");
        table(
                out,
                List.of("INSTANCE", "STATE", "VOCABULARY", "DISK FREE", "SERVICES"),
                status.path("instances"),
                StatusCommand::instance);
        out.printf(
                "Kafka: brokers %s, under-replicated partitions %s, offline partitions %s%n",
                kafka.path("brokers"), kafka.path("underReplicatedPartitions"), kafka.path("offlinePartitions"));
        disks(out, kafka);
        out.printf("Elasticsearch: %s, nodes %s%n", elasticsearch.path("health").asText(), elasticsearch.path("nodes"));
        disks(out, elasticsearch);
        out.println();
        table(out, List.of("STAGE", "TOPIC", "LAG", "OLDEST", "RETENTION"), kafka.path("stages"), StatusCommand::stage);
        boolean healthy = status.path("healthy").asBoolean();
        out.println(healthy ? "Healthy." : "Unhealthy:");
        status.path("problems").forEach(problem -> out.println("  " + problem.asText()));
        return healthy ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private static List<String> instance(JsonNode instance) {
        String vocabulary = instance.path("vocabulary").asText();
        return List.of(
                instance.path("name").asText(),
                instance.path("state").asText(),
                vocabulary.substring(0, Math.min(vocabulary.length(), 12)),
                free(instance.path("disk")),
                instance.path("services").valueStream().map(JsonNode::asText).collect(Collectors.joining(",")));
    }

    private static List<String> stage(JsonNode stage) {
        return List.of(
                stage.path("group").asText(),
                stage.path("topic").asText(),
                stage.path("lag").asText("?"),
                time(stage.path("ageSeconds").asLong()),
                time(stage.path("retentionSeconds").asLong()));
    }

    private static void disks(PrintWriter out, JsonNode server) {
        server.path("disks")
                .forEach(disk -> out.printf("  %s: %s free%n", disk.path("node").asText(), free(disk)));
    }

    private static String free(JsonNode disk) {
        double free = disk.path("freeBytes").asDouble();
        double total = disk.path("totalBytes").asDouble();
        return total == 0 ? "?" : String.format(Locale.ROOT, "%.1f GiB (%.0f%%)", free / (1 << 30), 100 * free / total);
    }

    private static String time(long seconds) {
        Duration time = Duration.ofSeconds(seconds);
        if (time.toDays() > 1) {
            return time.toDays() + "d";
        }
        if (time.toHours() > 1) {
            return time.toHours() + "h";
        }
        if (time.toMinutes() > 1) {
            return time.toMinutes() + "m";
        }
        return seconds == 0 ? "-" : seconds + "s";
    }

    private static void table(
            PrintWriter out, List<String> head, JsonNode items, Function<JsonNode, List<String>> cells) {
        List<List<String>> rows =
                Stream.concat(Stream.of(head), items.valueStream().map(cells)).toList();
        String format = IntStream.range(0, head.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        rows.forEach(row -> out.println(format.formatted(row.toArray()).stripTrailing()));
        out.println();
    }
}
