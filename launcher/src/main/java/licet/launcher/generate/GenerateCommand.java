package licet.launcher.generate;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import licet.benchmarks.harness.Pacing;
import licet.generator.Occurrence;
import licet.generator.Recipe;
import licet.generator.Scenario;
import licet.generator.Shape;
import licet.launcher.options.Durations;
import licet.launcher.options.ExitStatus;
import licet.policy.json.Times;
import licet.policy.model.Refusal;
import licet.policy.verdict.Reason;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code licet generate}. */
@Command(
        name = "generate",
        description = "Writes STC-bench's events or consents, with the flags and variables of SPECIAL's generator.",
        subcommands = ConfigureCommand.class,
        sortOptions = false)
public final class GenerateCommand implements Callable<Integer> {
    enum Type {
        LOG,
        CONSENT
    }

    enum Syntax {
        JSON,
        TTL
    }

    @Option(
            names = "--rate",
            paramLabel = "DURATION",
            defaultValue = "0s",
            converter = GoDuration.class,
            description = "The gap between records, such as 1s, 10ms or 100us (default: 0s).")
    Duration rate;

    @Option(
            names = "--num",
            paramLabel = "N",
            description = "Records to write; 0 or less never stops (default: 10, or one consent for each of --users).")
    @Nullable
    Long num;

    @Option(
            names = {"--type", "-t"},
            paramLabel = "TYPE",
            defaultValue = "log",
            description = "log (the default) or consent.")
    Type type;

    @Option(
            names = {"--format", "-f"},
            paramLabel = "FORMAT",
            defaultValue = "json",
            description = "json (the default) or ttl, one record a line.")
    Syntax format;

    @Mixin
    ScenarioOptions scenarioOptions;

    @Option(
            names = "--start",
            paramLabel = "TIME",
            description =
                    "The first record's time, or 'now'. Default: now; with --seed 1 March 2024, except for events at a --rate.")
    @Nullable
    String start;

    @Option(
            names = "--verdicts",
            paramLabel = "FILE",
            description = "Also write each event's ID and right verdict there, as tab-separated values.")
    @Nullable
    Path verdicts;

    @Mixin
    GeneratorOutput output;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    /** Go also takes a bare zero, a plus sign, a fraction with one side missing, and the Greek mu. */
    static final class GoDuration implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return text.matches("[+-]?0")
                    ? Duration.ZERO
                    : Durations.parse(text.replaceFirst("^\\+", "")
                            .replace('μ', 'µ')
                            .replaceAll("(?<!\\d)\\.(?=\\d)", "0.")
                            .replaceAll("(?<=\\d)\\.(?!\\d)", ""));
        }
    }

    @Override
    public Integer call() throws IOException {
        Recipe recipe = scenarioOptions.recipe();
        if (verdicts != null && type == Type.CONSENT) {
            throw new Refusal("--verdicts", "only events have verdicts");
        }
        Long first = firstTime(recipe);
        Scenario scenario = new Scenario(Vocabulary.load(List.of()), recipe);
        Shape shape = format == Syntax.JSON ? Shape.json(scenario) : Shape.turtle(scenario);
        long count = num != null ? num : type == Type.CONSENT && scenarioOptions.users != null ? recipe.users() : 10;
        try (GeneratorOutput.Sink sink = output.open(spec.commandLine().getOut());
                Writer expected = verdicts == null ? Writer.nullWriter() : Files.newBufferedWriter(verdicts)) {
            expected.write("eventID\tcompliant\thasConsent\treason\n");
            long began = System.nanoTime();
            long origin = first != null ? first : System.currentTimeMillis();
            for (long number = 0; (count <= 0 || number < count) && sink.isOpen(); number++) {
                long due = began + number * rate.toNanos();
                if (due - System.nanoTime() > 0) {
                    sink.flush();
                    expected.flush();
                    Pacing.until(due);
                }
                long elapsed = first == null
                        ? Math.max(0, System.currentTimeMillis() - origin)
                        : rate.isZero() ? number : rate.multipliedBy(number).toMillis();
                if (type == Type.CONSENT) {
                    Scenario.Revision consent = consent(scenario, number, first == null ? elapsed : 0);
                    sink.write(
                            scenario.subject(consent.user()),
                            shape.consent(consent.user(), consent.version(), origin + consent.elapsed()));
                } else {
                    Occurrence event = scenario.event(number, elapsed);
                    sink.write(scenario.subject(event.user()), shape.event(event, origin + elapsed));
                    if (verdicts != null) {
                        Reason reason = event.reason();
                        expected.write(scenario.identifiers().event(number) + "\t" + reason.compliant() + "\t"
                                + reason.hasConsent() + "\t" + reason.key() + "\n");
                    }
                }
            }
        }
        return ExitStatus.DONE;
    }

    /** Everyone's first consent, and then the changes; without changes, the same consents again. */
    private static Scenario.Revision consent(Scenario scenario, long number, long elapsed) {
        int users = scenario.recipe().users();
        return number >= users && scenario.recipe().changeMillis() > 0
                ? scenario.change(number - users)
                : new Scenario.Revision((int) (number % users), 0, elapsed + number / users);
    }

    /** Null if records are dated by the clock. */
    private @Nullable Long firstTime(Recipe recipe) {
        boolean changes = recipe.changeMillis() > 0;
        if (start != null && !start.equals("now")) {
            return Times.parse("--start", start, null);
        }
        if (start == null && scenarioOptions.seed != null && (changes || rate.isZero() || type == Type.CONSENT)) {
            return Scenario.START;
        }
        if (changes) {
            throw new Refusal(
                    "--change-interval", "consents and events need one clock; give --seed, or a time as --start");
        }
        return null;
    }
}
