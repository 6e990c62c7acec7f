package licet.launcher.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import licet.benchmarks.stc.BenchSettings;
import licet.benchmarks.stc.Build;
import licet.benchmarks.stc.StcBench;
import licet.generator.Recipe;
import licet.launcher.generate.ScenarioOptions;
import licet.launcher.options.ClusterOptions;
import licet.launcher.options.ExitStatus;
import licet.policy.model.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code licet bench}. */
@Command(
        name = "bench",
        description = "Runs STC-bench's tasks, on embedded servers or on yours, and writes a report.",
        sortOptions = false)
public final class BenchCommand implements Callable<Integer> {
    static final String CLUSTER = "cluster";

    enum Preset {
        PAPER
    }

    @Parameters(
            paramLabel = "TASK",
            description =
                    "A subtask such as C-T1-3, a task such as C-T4, or checks, checkers, mixed, baselines, all, targets or versus.")
    List<String> tasks = List.of();

    @Option(names = "--list", description = "Only print the subtasks, with their sizes.")
    boolean list;

    @Option(names = "--quick", description = "Shrink everything, so that 'all' takes under 15 minutes.")
    boolean quick;

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            defaultValue = "1",
            description = "Multiplies stored events and users, by at most 1. Neither falls below 1,000.")
    double scale;

    @Option(
            names = "--duration",
            paramLabel = "DURATION",
            description = "Of each stream or set of queries (default: the task's own).")
    @Nullable
    Duration duration;

    @Option(
            names = "--warm-up",
            paramLabel = "DURATION",
            description =
                    "Of each new process (default: 30s; with --quick 2s, and five times that for the whole platform).")
    @Nullable
    Duration warmUp;

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description = "paper: HermiT, and the published runs' checkers and duration.")
    @Nullable
    Preset preset;

    @Option(names = "--seed", paramLabel = "N", defaultValue = "1", description = "Default: ${DEFAULT-VALUE}.")
    long seed;

    @Option(
            names = "--policy-kind",
            paramLabel = "KIND",
            defaultValue = "random",
            description = ScenarioOptions.DRAWING)
    Recipe.Drawing drawing;

    @Option(
            names = "--distribution",
            paramLabel = "NAME",
            defaultValue = "uniform",
            description = ScenarioOptions.SPREAD)
    Recipe.Spread spread;

    @Option(
            names = "--report",
            paramLabel = "DIR",
            description =
                    "For the results (default: stc-bench- and the time). Without a task, a finished run to report on again.")
    @Nullable
    Path report;

    @Option(names = "--compare", paramLabel = "DIR", description = "Another run's report, to compare with.")
    @Nullable
    Path compared;

    @Option(
            names = "--baseline",
            paramLabel = "DIR",
            description =
                    "Another build of Licet, for the versus tasks: a checkout that is built, or an unpacked archive.")
    @Nullable
    Path baseline;

    @Option(
            names = "--work-folder",
            paramLabel = "DIR",
            description = "Where the run keeps its data until it ends (default: the temporary folder).")
    @Nullable
    Path work;

    @Option(
            names = "--jvm-option",
            paramLabel = "OPTION",
            description = "For each measured JVM; {name} in it becomes the process's name. Repeatable.")
    List<String> jvmOptions = List.of();

    @Option(
            names = "--serve-option",
            paramLabel = "OPTION",
            description = "For each measured 'licet serve', as in --serve-option=--shards=2. Repeatable.")
    List<String> serveOptions = List.of();

    @Mixin(name = CLUSTER)
    ClusterOptions cluster;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        validate();
        BenchSettings settings = new BenchSettings(
                scale,
                duration,
                Objects.requireNonNullElse(warmUp, Duration.ofSeconds(quick ? 2 : 30)),
                quick,
                preset == Preset.PAPER,
                seed,
                drawing,
                spread,
                jvmOptions,
                serveOptions,
                baseline == null ? null : Build.in(baseline).orElseThrow());
        CommandLine command = spec.commandLine();
        try (StcBench bench =
                new StcBench(settings, new MeasuredProduct(cluster, command), command.getOut(), command.getErr())) {
            if (list) {
                bench.list(tasks);
            } else if (!tasks.isEmpty()) {
                Path folder = report != null
                        ? report
                        : Path.of("stc-bench-"
                                + DateTimeFormatter.ofPattern("uuuu-MM-dd-HHmmss", Locale.ROOT)
                                        .format(ZonedDateTime.now(ZoneId.systemDefault())));
                Path data = work != null ? work : Path.of(System.getProperty("java.io.tmpdir"));
                return bench.run(tasks, data, folder, compared) ? ExitStatus.DONE : ExitStatus.FAILED;
            } else if (report != null) {
                bench.report(report, compared);
            } else {
                throw new Refusal("name a task, such as C-T1-3, C-T4 or all; --list shows them");
            }
        }
        return ExitStatus.DONE;
    }

    private void validate() {
        List<String> errors = new ArrayList<>(cluster.errors());
        if (!(scale > 0 && scale <= 1)) {
            errors.add("--scale: must be above 0, and at most 1");
        }
        if (duration != null && (duration.toSeconds() < 1 || duration.toHours() >= 5)) {
            errors.add("--duration: must be at least 1s, and under 5h");
        }
        if (!cluster.topics.isEmpty()) {
            errors.add(
                    "--topic: a benchmark makes topics of its own, and deletes them; --prefix says how their names start");
        }
        if (cluster.prefix.length() > 40) {
            errors.add("--prefix: at most 40 characters, since the benchmark adds its own");
        }
        if (report != null && Files.isRegularFile(report)) {
            errors.add("--report: " + report + " is a file, not a folder");
        } else if (report != null && !list && !tasks.isEmpty() && Files.exists(report.resolve("results.json"))) {
            errors.add("--report: " + report + " holds the results of another run; choose a new folder");
        }
        if (baseline != null && Build.in(baseline).isEmpty()) {
            errors.add(
                    "--baseline: " + baseline + " has neither licet.jar nor launcher/target/licet.jar; build it first");
        }
        if (work != null && !Files.isDirectory(work)) {
            errors.add("--work-folder: there is no folder " + work);
        }
        if (!errors.isEmpty()) {
            throw new Refusal(String.join("\n", errors));
        }
    }
}
