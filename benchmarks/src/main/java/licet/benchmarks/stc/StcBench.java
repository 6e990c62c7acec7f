package licet.benchmarks.stc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import licet.benchmarks.harness.NumberText;
import licet.benchmarks.harness.ProgressLog;
import licet.benchmarks.report.HtmlReport;
import licet.benchmarks.report.RunResults;
import licet.benchmarks.report.SubtaskOutcome;
import licet.policy.model.Refusal;
import licet.policy.vocabulary.Vocabulary;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Runs the subtasks that the user named, and writes what they found after each. */
public final class StcBench implements AutoCloseable {
    /** This much disk space is set aside for the servers themselves and for the warm-up. */
    private static final double SPARE_BYTES = 2e9;

    private final BenchSettings settings;
    private final ProductUnderTest product;
    private final PrintWriter out;
    private final ProgressLog progress;
    private @Nullable Path folder;
    private @Nullable BenchServers openServers;
    private @Nullable MeasuredPlatform platform;
    private volatile @Nullable MeasuredPlatform baseline;
    private volatile boolean closed;

    public StcBench(BenchSettings settings, ProductUnderTest product, PrintWriter out, PrintWriter err) {
        this.settings = settings;
        this.product = product;
        this.out = out;
        progress = new ProgressLog(err);
    }

    /** Prints the subtasks, with their sizes. */
    public void list(List<String> names) {
        for (Subtask subtask : new SubtaskCatalogue(settings)
                .select(names.isEmpty() ? List.of("all", "targets", "versus", "C-T5-4x1") : names)) {
            out.printf(
                    Locale.ROOT,
                    "%-13s %s; up to %s GB%n",
                    subtask.name(),
                    subtask.describe(),
                    NumberText.number(subtask.bytes(settings.warmUp()) / 1e9));
        }
    }

    /** Writes the report of a finished run again, compared with another if that is given. */
    public void report(Path report, @Nullable Path compared) throws IOException {
        new HtmlReport(RunResults.read(report), compared == null ? null : RunResults.read(compared)).write(report);
        out.println("Report: " + report.resolve(HtmlReport.FILE));
    }

    /**
     * Returns whether no subtask was invalid.
     *
     * @param work where a folder for the run's data is made
     * @throws Refusal before any subtask, if one cannot run
     */
    public boolean run(List<String> names, Path work, Path report, @Nullable Path compared) throws IOException {
        List<Subtask> subtasks = new SubtaskCatalogue(settings).select(names);
        if (settings.baseline() == null
                && subtasks.stream().anyMatch(subtask -> subtask.procedure().needsBaseline())) {
            throw new Refusal("the versus tasks need --baseline, the folder of another build");
        }
        RunResults other = compared == null ? null : RunResults.read(compared);
        BenchServers servers = open(subtasks, work, report);
        Vocabulary vocabulary = Vocabulary.load(List.of());
        RunResults run = new RunResults(
                RunResults.FORMAT,
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                MachineDescription.describe(servers),
                settings.describe(),
                notes(subtasks, servers),
                new ArrayList<>());
        run.notes().forEach(progress::say);
        for (Subtask subtask : subtasks) {
            progress.begin(subtask.name() + " (" + (run.outcomes().size() + 1) + "/" + subtasks.size() + ")");
            progress.say(subtask.describe());
            SubtaskOutcome outcome = measure(subtask, servers, vocabulary);
            if (closed) {
                return false;
            }
            run.outcomes().add(outcome);
            print(outcome);
            Files.writeString(report.resolve(RunResults.FILE), run.json());
            Files.writeString(report.resolve("results.csv"), run.csv());
            new HtmlReport(run, other).write(report);
        }
        out.println("Report: " + report.resolve(HtmlReport.FILE));
        return run.outcomes().stream().noneMatch(outcome -> outcome.status() == SubtaskOutcome.Validity.INVALID);
    }

    private synchronized BenchServers open(List<Subtask> subtasks, Path work, Path report) throws IOException {
        boolean indexing =
                subtasks.stream().anyMatch(subtask -> subtask.layout().indexes());
        if (indexing && product.kafka() != null && product.elasticsearch() == null) {
            throw new Refusal("--kafka needs --elasticsearch too, since these tasks index their results");
        }
        if (product.kafka() == null) {
            requireRoom(
                    subtasks,
                    settings.warmUp(),
                    (double) Files.getFileStore(work).getUsableSpace(),
                    work.toString());
        }
        Path logs = Files.createDirectories(report.resolve("logs"));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        // Elasticsearch may run as another user, who must be able to traverse this folder. Nobody else can list it.
        folder = Files.setPosixFilePermissions(
                Files.createTempDirectory(work, "licet-bench"), PosixFilePermissions.fromString("rwx--x--x"));
        progress.say(product.kafka() == null ? "starting the embedded servers" : "connecting to " + product.kafka());
        openServers = new BenchServers(product, indexing, folder, logs, progress);
        if (product.kafka() != null) {
            requireRoom(subtasks, settings.warmUp(), openServers.room(), "the cluster");
        }
        return openServers;
    }

    /**
     * Refuses the subtasks that would not fit the disk. Each only has to fit alone, because its data is deleted before
     * the next starts.
     */
    static void requireRoom(List<Subtask> subtasks, Duration warmUp, double free, String where) {
        double room = free - SPARE_BYTES;
        List<Subtask> large = subtasks.stream()
                .filter(subtask -> subtask.bytes(warmUp) > room)
                .toList();
        if (!large.isEmpty()) {
            throw new Refusal(large.stream()
                            .map(subtask -> subtask.name() + " needs about "
                                    + NumberText.number((subtask.bytes(warmUp) + SPARE_BYTES) / 1e9) + " GB of disk\n")
                            .collect(Collectors.joining())
                    + where + " has " + NumberText.number(free / 1e9)
                    + " GB free; name smaller subtasks, or shrink them with --scale, --duration or --quick");
        }
    }

    private SubtaskOutcome measure(Subtask subtask, BenchServers servers, Vocabulary vocabulary) throws IOException {
        OutcomeBuilder findings = new OutcomeBuilder();
        TaskMeasurements tasks = new TaskMeasurements(platform(subtask, servers), settings, vocabulary, subtask);
        TargetMeasurements targets = new TargetMeasurements(tasks, subtask, findings);
        try {
            switch (subtask.procedure()) {
                case STREAM -> tasks.stream(findings);
                case BATCH -> tasks.batch(findings);
                case QUERIES, CONCURRENT_QUERIES -> tasks.queries(findings);
                case MIXED -> tasks.mixed(findings);
                case THROUGHPUT -> targets.throughput();
                case POLICIES -> targets.policies();
                case USERS -> targets.users();
                case LATENCY -> targets.latency();
                case SUSTAINED -> targets.sustained();
                case INGESTION -> targets.ingestion();
                case INDEXING -> targets.indexing();
                case DISK -> targets.disk();
                case CHECKS -> tasks.timeChecks(tasks.warmCheck(), subtask.duration(), findings);
                case VERSUS_SEARCHABLE,
                        VERSUS_CHECKER,
                        VERSUS_SUBJECTS,
                        VERSUS_CHECKS,
                        VERSUS_ERASURES,
                        VERSUS_START -> {
                    try (MeasuredPlatform other = new MeasuredPlatform(
                            requireNonNull(settings.baseline()),
                            servers,
                            settings,
                            subtask.name() + "-baseline",
                            progress)) {
                        baseline = other;
                        compare(
                                subtask,
                                new Rivals(
                                        tasks, new TaskMeasurements(other, settings, vocabulary, subtask), findings));
                    } finally {
                        baseline = null;
                    }
                }
            }
        } catch (IOException | KafkaException | Refusal e) {
            findings.invalid(String.valueOf(e.getMessage()));
        }
        SubtaskOutcome outcome = findings.of(subtask);
        // A quick run has no time to start and warm up new processes for each subtask.
        if (!settings.quick()
                || subtask.procedure().needsBaseline()
                || outcome.status() == SubtaskOutcome.Validity.INVALID) {
            removePlatform();
        }
        return outcome;
    }

    private static void compare(Subtask subtask, Rivals rivals) throws IOException {
        switch (subtask.procedure()) {
            case VERSUS_SEARCHABLE -> new RateComparison(rivals, subtask).searchable();
            case VERSUS_CHECKER -> new RateComparison(rivals, subtask).checker();
            case VERSUS_SUBJECTS -> new StoreComparison(rivals, subtask).run();
            case VERSUS_CHECKS -> new RequestComparison(rivals, subtask).checks();
            case VERSUS_ERASURES -> new RequestComparison(rivals, subtask).erasures();
            default -> new StartComparison(rivals, subtask).run();
        }
    }

    private synchronized MeasuredPlatform platform(Subtask subtask, BenchServers servers) throws IOException {
        if (platform != null
                && (subtask.procedure().needsBaseline() || !platform.layout().equals(subtask.layout()))) {
            removePlatform();
        }
        if (closed) {
            throw new IOException("the run was stopped");
        }
        if (platform == null) {
            platform = new MeasuredPlatform(Build.of(product.jar()), servers, settings, subtask.name(), progress);
        }
        return platform;
    }

    private synchronized void removePlatform() {
        if (platform != null) {
            try {
                platform.close();
            } catch (IOException e) {
                progress.say(
                        "topics and indices that start with " + platform.prefix + " may be left: " + e.getMessage());
            }
            platform = null;
        }
    }

    private void print(SubtaskOutcome outcome) {
        out.println(outcome.name() + " (" + outcome.label() + (outcome.shrunk() ? ", shrunk" : "") + "): "
                + outcome.status().words()
                + HtmlReport.HEADLINE.stream()
                        .flatMap(name -> outcome.figure(name).stream())
                        .map(figure ->
                                "; " + figure.name() + " " + NumberText.number(figure.value()) + " " + figure.unit())
                        .collect(Collectors.joining()));
        outcome.problems().forEach(problem -> out.println("  " + problem));
        outcome.checks().forEach(check -> out.println("  " + check.describe()));
        out.flush();
    }

    private List<String> notes(List<Subtask> subtasks, BenchServers servers) throws IOException {
        List<String> notes = new ArrayList<>();
        long shrunk = subtasks.stream().filter(Subtask::shrunk).count();
        if (shrunk > 0) {
            notes.add(shrunk + " of these " + subtasks.size()
                    + " subtasks are smaller or shorter than defined. Each states the size at which it ran.");
        }
        if (settings.quick()) {
            notes.add(
                    "This is a quick run: subtasks share processes that are barely warm, and checkers are threads. It shows that all works, not how fast.");
        }
        if (settings.paper()) {
            notes.add(
                    "As in the published runs: HermiT, 5 checkers for C-T1 and 10 for the other tasks, 20 minutes. What still differs: "
                            + "they had three nodes of 8 cores and 16 GB, and here all checkers share one machine of "
                            + Runtime.getRuntime().availableProcessors() + " cores; "
                            + "they had replication factor 2, and here Kafka has " + servers.brokers()
                            + " broker(s) and follows --replication; "
                            + "Kafka, Elasticsearch, HermiT and Java are of later versions; Licet judges by the consent in force at an event's time, explains each verdict, spreads a backlog over the cores, "
                            + "and passes events through log-ingest first; and the random policies are not the same ones.");
        }
        return notes;
    }

    /** Stops every process, and deletes the run's topics, indices and data. */
    @Override
    public synchronized void close() {
        closed = true;
        if (openServers != null) {
            openServers.end();
        }
        removePlatform();
        IOUtils.closeQuietly(baseline);
        if (openServers != null) {
            openServers.close();
            openServers = null;
        }
        if (folder != null) {
            FileUtils.deleteQuietly(folder.toFile());
            folder = null;
        }
    }
}
