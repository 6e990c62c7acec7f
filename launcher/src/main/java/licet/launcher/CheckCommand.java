package licet.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import licet.policy.Engine;
import licet.policy.Ledger;
import licet.policy.input.InputOptions;
import licet.policy.input.InputOptions.Content;
import licet.policy.input.RecordReader;
import licet.policy.input.RecordSink;
import licet.policy.json.Arrival;
import licet.policy.model.Refusal;
import licet.policy.model.Version;
import licet.policy.verdict.Result;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code licet check}. */
@Command(name = "check", description = "Judges a file of events without any server, and prints one JSON result a line.")
final class CheckCommand implements Callable<Integer> {
    @Option(names = "--consents", paramLabel = "FILE", required = true, description = "The consents.")
    Path consents;

    @Option(names = "--events", paramLabel = "FILE", required = true, description = "The events; - for standard input.")
    Path events;

    @Option(names = "--applications", paramLabel = "FILE", description = "The applications' policies.")
    @Nullable
    Path applications;

    @Option(names = "--fail-on-violation", description = "Exit with status 1 if any event is not compliant.")
    boolean failOnViolation;

    @Mixin
    ReasoningOptions reasoning;

    @Mixin
    ReadingOptions reading;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    private final long now = System.currentTimeMillis();
    private boolean refused;
    private boolean violated;

    /** What to do with one record; may throw a {@link Refusal}. */
    private interface Handler {
        void handle(JsonNode record, Arrival arrival, Consumer<String> warn);
    }

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        try (Engine engine = reasoning.engine()) {
            Ledger ledger = new Ledger(engine);
            read(
                    consents,
                    Content.CONSENTS,
                    (record, arrival, warn) -> ledger.add(engine.version(Version.Kind.CONSENT, record, arrival, warn)));
            if (applications != null) {
                read(
                        applications,
                        Content.APPLICATIONS,
                        (record, arrival, warn) ->
                                ledger.add(engine.version(Version.Kind.APPLICATION, record, arrival, warn)));
            }
            read(events, Content.EVENTS, (record, arrival, warn) -> {
                Result result = ledger.judge(engine.event(record, arrival, warn), System.currentTimeMillis());
                violated |= !result.reason().compliant();
                out.append(engine.show(result).toString()).append('\n');
            });
        }
        return refused ? Main.REFUSED : violated && failOnViolation ? Main.FAILED : Main.DONE;
    }

    private void read(Path file, Content content, Handler handler) throws IOException {
        PrintWriter err = spec.commandLine().getErr();
        InputOptions options = reading.of(content);
        Arrival arrival = new Arrival(now, file.toString(), options.zone(), null);
        if (Files.isDirectory(file)) {
            throw new Refusal(file + " is a folder, not a file");
        }
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            RecordReader.read(in, options, new RecordSink() {
                private final Set<String> warned = new HashSet<>();

                @Override
                public void record(long line, JsonNode record) {
                    try {
                        handler.handle(record, arrival, warning -> warning(line, warning));
                    } catch (Refusal e) {
                        refused(line, e.reason());
                    }
                }

                @Override
                public void refused(long line, String reason) {
                    refused = true;
                    err.println(file + ":" + line + ": " + reason);
                }

                @Override
                public void warning(long line, String warning) {
                    if (warned.size() < 1_000 && warned.add(warning)) {
                        err.println(file + ":" + line + ": warning: " + warning);
                    }
                }
            });
        }
    }
}
