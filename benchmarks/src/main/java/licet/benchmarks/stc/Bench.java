package licet.benchmarks.stc;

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
import licet.policy.model.Refusal;
import licet.policy.vocabulary.Vocabulary;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Runs the jobs that the user named, and writes what they found after each. */
public final class Bench implements AutoCloseable {
    /** Room for the servers themselves, and for warming up. */
    private static final double SPARE_BYTES = 2e9;

    private final Settings settings;
    private final Product product;
    private final PrintWriter out;
    private final Progress progress;
    private @Nullable Path folder;
    private @Nullable Site site;
    private @Nullable Installation installation;
    private volatile boolean closed;

    public Bench(Settings settings, Product product, PrintWriter out, PrintWriter err) {
        this.settings = settings;
        this.product = product;
        this.out = out;
        progress = new Progress(err);
    }

    /** Prints the jobs, with their sizes. */
    public void list(List<String> names) {
        for (Job job : new Catalogue(settings).select(names.isEmpty() ? List.of("all", "targets") : names)) {
            out.printf(
                    Locale.ROOT,
                    "%-13s %s; up to %s GB%n",
                    job.name(),
                    job.describe(),
                    Words.number(job.bytes(settings.warmUp()) / 1e9));
        }
    }

    /** Writes the report of a finished run again, compared with another if that is given. */
    public void report(Path report, @Nullable Path compared) throws IOException {
        new Report(Run.read(report), compared == null ? null : Run.read(compared)).write(report);
        out.println("Report: " + report.resolve(Report.FILE));
    }

    /**
     * Returns whether no job was invalid.
     *
     * @param work where a folder for the run's data is made
     * @throws Refusal before any job, if one cannot run
     */
    public boolean run(List<String> names, Path work, Path report, @Nullable Path compared) throws IOException {
        List<Job> jobs = new Catalogue(settings).select(names);
        Run other = compared == null ? null : Run.read(compared);
        Site servers = open(jobs, work, report);
        Vocabulary vocabulary = Vocabulary.load(List.of());
        Run run = new Run(
                Run.FORMAT,
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                Machine.describe(servers),
                settings.describe(),
                notes(jobs, servers),
                new ArrayList<>());
        run.notes().forEach(progress::say);
        for (Job job : jobs) {
            progress.begin(job, run.outcomes().size() + 1, jobs.size());
            Outcome outcome = measure(job, servers, vocabulary);
            if (closed) {
                return false;
            }
            run.outcomes().add(outcome);
            print(outcome);
            Files.writeString(report.resolve(Run.FILE), run.json());
            Files.writeString(report.resolve("results.csv"), run.csv());
            new Report(run, other).write(report);
        }
        out.println("Report: " + report.resolve(Report.FILE));
        return run.outcomes().stream().noneMatch(outcome -> outcome.status() == Outcome.Status.INVALID);
    }

    private synchronized Site open(List<Job> jobs, Path work, Path report) throws IOException {
        boolean indexing = jobs.stream().anyMatch(job -> job.setup().indexes());
        if (indexing && product.kafka() != null && product.elasticsearch() == null) {
            throw new Refusal("--kafka needs --elasticsearch too, since these tasks index their results");
        }
        if (product.kafka() == null) {
            requireRoom(
                    jobs, settings.warmUp(), (double) Files.getFileStore(work).getUsableSpace(), work.toString());
        }
        Path logs = Files.createDirectories(report.resolve("logs"));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        // Others may pass through it, as Elasticsearch's user must; what lies within is private.
        folder = Files.setPosixFilePermissions(
                Files.createTempDirectory(work, "licet-bench"), PosixFilePermissions.fromString("rwx--x--x"));
        progress.say(product.kafka() == null ? "starting the embedded servers" : "connecting to " + product.kafka());
        site = new Site(product, indexing, folder, logs);
        if (product.kafka() != null) {
            requireRoom(jobs, settings.warmUp(), site.room(), "the cluster");
        }
        return site;
    }

    /** Each job's data is deleted before the next starts. */
    static void requireRoom(List<Job> jobs, Duration warmUp, double free, String where) {
        double room = free - SPARE_BYTES;
        List<Job> large = jobs.stream().filter(job -> job.bytes(warmUp) > room).toList();
        if (!large.isEmpty()) {
            throw new Refusal(large.stream()
                            .map(job -> job.name() + " needs about "
                                    + Words.number((job.bytes(warmUp) + SPARE_BYTES) / 1e9) + " GB of disk\n")
                            .collect(Collectors.joining())
                    + where + " has " + Words.number(free / 1e9)
                    + " GB free; name smaller subtasks, or shrink them with --scale, --duration or --quick");
        }
    }

    private Outcome measure(Job job, Site servers, Vocabulary vocabulary) throws IOException {
        Findings findings = new Findings();
        Tasks tasks = new Tasks(installation(job, servers), settings, vocabulary, job);
        Targets targets = new Targets(tasks, job, findings);
        try {
            switch (job.kind()) {
                case STREAM -> tasks.stream(findings);
                case BATCH -> tasks.batch(findings);
                case QUERIES, CROWD -> tasks.queries(findings);
                case MIXED -> tasks.mixed(findings);
                case THROUGHPUT -> targets.throughput();
                case POLICIES -> targets.policies();
                case USERS -> targets.users();
                case LATENCY -> targets.latency();
                case SUSTAINED -> targets.sustained();
                case INGESTION -> targets.ingestion();
                case INDEXING -> targets.indexing();
                case DISK -> targets.disk();
            }
        } catch (IOException | KafkaException | Refusal e) {
            findings.invalid(String.valueOf(e.getMessage()));
        }
        Outcome outcome = findings.of(job);
        // A quick run has no time to start and warm up new processes for each job.
        if (!settings.quick() || outcome.status() == Outcome.Status.INVALID) {
            removeInstallation();
        }
        return outcome;
    }

    private synchronized Installation installation(Job job, Site servers) throws IOException {
        if (installation != null && !installation.setup().equals(job.setup())) {
            removeInstallation();
        }
        if (closed) {
            throw new IOException("the run was stopped");
        }
        if (installation == null) {
            installation = new Installation(servers, settings, job.name(), progress);
        }
        return installation;
    }

    private synchronized void removeInstallation() {
        if (installation != null) {
            try {
                installation.close();
            } catch (IOException e) {
                progress.say("topics and indices that start with " + installation.prefix + " may be left: "
                        + e.getMessage());
            }
            installation = null;
        }
    }

    private void print(Outcome outcome) {
        out.println(outcome.name() + " (" + outcome.label() + (outcome.shrunk() ? ", shrunk" : "") + "): "
                + outcome.status().words()
                + Report.HEADLINE.stream()
                        .flatMap(name -> outcome.figure(name).stream())
                        .map(figure -> "; " + figure.name() + " " + Words.number(figure.value()) + " " + figure.unit())
                        .collect(Collectors.joining()));
        outcome.problems().forEach(problem -> out.println("  " + problem));
        outcome.checks().forEach(check -> out.println("  " + check.describe()));
        out.flush();
    }

    private List<String> notes(List<Job> jobs, Site servers) throws IOException {
        List<String> notes = new ArrayList<>();
        long shrunk = jobs.stream().filter(Job::shrunk).count();
        if (shrunk > 0) {
            notes.add(shrunk + " of these " + jobs.size()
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
        if (site != null) {
            site.end();
        }
        removeInstallation();
        if (site != null) {
            site.close();
            site = null;
        }
        if (folder != null) {
            FileUtils.deleteQuietly(folder.toFile());
            folder = null;
        }
    }
}
