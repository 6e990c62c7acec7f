package licet.launcher.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import licet.launcher.options.ExitStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code licet recheck}. */
@Command(
        name = "recheck",
        description =
                "Has a running installation judge stored events again, as after a change of vocabulary, and waits for it.")
public final class RecheckCommand implements Callable<Integer> {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "The earliest event time, inclusive (default: no limit).")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "TIME", description = "The latest event time, exclusive (default: no limit).")
    @Nullable
    String to;

    @Option(
            names = "--reason",
            paramLabel = "REASON",
            description = "Only the results with this reason, such as undecided.")
    @Nullable
    String reason;

    @Option(names = "--time-zone", paramLabel = "ZONE", description = "The zone of times without an offset.")
    @Nullable
    String timeZone;

    @Mixin
    ApiClientOptions remote;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        StringJoiner query = new StringJoiner("&", "/v1/rechecks?", "");
        BiConsumer<String, @Nullable String> add = (name, value) ->
                Optional.ofNullable(value).ifPresent(text -> query.add(name + "=" + URLEncoder.encode(text, UTF_8)));
        add.accept("from", from);
        add.accept("to", to);
        add.accept("reason", reason);
        add.accept("timeZone", timeZone);
        ApiClient licet = remote.connect();
        String progress = licet.json("POST", query.toString(), new byte[0])
                .path("progress")
                .asText();
        spec.commandLine().getErr().println("The request is stored, and goes on if this command is stopped.");
        while (!licet.json("GET", progress, new byte[0]).path("done").asBoolean()) {
            LockSupport.parkNanos(500_000_000);
        }
        spec.commandLine()
                .getOut()
                .println("Done. GET /v1/events?revised=true lists the results whose verdict has changed.");
        return ExitStatus.DONE;
    }
}
