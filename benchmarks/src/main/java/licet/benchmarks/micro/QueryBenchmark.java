package licet.benchmarks.micro;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.Pacing;
import licet.benchmarks.harness.PlatformLoad;
import licet.generator.MicroWorkload;
import licet.policy.Engine;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times the queries at two sizes of one index, which grows by gaining subjects. It also times an export of the smaller
 * size from a process with a small heap.
 */
@Command(
        name = "queries",
        description =
                "Q1 to Q14 at two sizes, through the API and straight to Elasticsearch; cases, the report, proofs and an export.",
        showDefaultValues = true)
final class QueryBenchmark implements Callable<Integer> {
    /**
     * The number of subjects who ask. Each uses their own token, because a controller's read would also wait for the
     * audit trail.
     */
    private static final int ASKERS = 8;

    /** So many are timed, after as many to warm up. */
    private static final int PROOFS = 200;

    private static final String MONTH = "from=2024-03-01T00:00Z&to=2024-03-31T00:00Z";

    /** The requests of some pages of the controller, of which the Overview's figures take three. */
    private static final List<Map.Entry<String, List<String>>> PAGES = List.of(
            Map.entry("Open cases", List.of("/v1/cases?state=open")),
            Map.entry("The month's report", List.of("/v1/report?" + MONTH)),
            Map.entry("The Article 30 record", List.of("/v1/records-of-processing?" + MONTH)),
            Map.entry(
                    "The Overview's figures",
                    List.of(
                            "/v1/stats?people=true&" + MONTH,
                            "/v1/stats?by=reason&by=process&by=purpose&by=data&compliant=false&" + MONTH,
                            "/v1/stats?interval=day&" + MONTH)));

    @Option(names = "--small", description = "Events at first.")
    int small = 1_000_000;

    @Option(names = "--large", description = "Events in the end.")
    int large = 10_000_000;

    @Option(names = "--events-per-subject")
    int eventsPerSubject = 1_000;

    @Option(names = "--warm-up-seconds", description = "Of Q1 to Q7 at the first size; the second gets a quarter.")
    int warmUp = 90;

    @Option(names = "--seconds", description = "Of Q1 to Q7 at each size; Q8 to Q14 get half.")
    int seconds = 20;

    @Option(names = "--export", split = ",", description = "Formats to export at the first size.")
    List<String> formats = List.of("jsonl");

    @Option(names = "--export-heap")
    String exportHeap = "256m";

    @Option(names = "--elasticsearch-heap")
    String elasticsearchHeap = "3g";

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Mixin
    WorkloadOption data = new WorkloadOption();

    @Override
    public Integer call() throws IOException {
        if (eventsPerSubject < 100 || small < eventsPerSubject || large - small < eventsPerSubject) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(), "each size must add a subject, with at least 100 events");
        }
        try (CheckoutNodes nodes = new CheckoutNodes();
                Engine engine = Engine.builtIn("compiled")) {
            CheckoutNodes.ReadyNode server = nodes.serve("all", "1g", "--elasticsearch-heap", elasticsearchHeap);
            HttpEndpoint elasticsearch = server.jvm().elasticsearch();
            MicroWorkload workload = data.of(5);
            PlatformLoad loader = nodes.load(server, workload);
            loader.storeConsents(large / eventsPerSubject);
            QueryTimer timer = new QueryTimer(elasticsearch);

            load(loader, 0, small);
            // Repeated statistics would otherwise be answered from a cache, at any size.
            elasticsearch.json("PUT", "/" + PlatformLoad.INDEX + "/_settings", "{\"requests.cache.enable\": false}");
            CheckoutNodes.ReadyNode lean = nodes.serve(
                    "lean",
                    exportHeap,
                    "--services",
                    "transparency-api",
                    "--elasticsearch",
                    elasticsearch.url().toString());
            for (String format : formats) {
                export(lean.api(), format);
            }
            nodes.stop(lean);
            Map<String, Double> before = measure(nodes, server.api(), timer, small, warmUp);
            load(loader, small, large);
            measure(nodes, server.api(), timer, large, warmUp / 4)
                    .forEach((label, after) -> ConsoleFigures.print(
                            label + ": API, larger size to smaller",
                            after / requireNonNull(before.get(label)),
                            "times"));
        }
        return 0;
    }

    private void load(PlatformLoad loader, int from, int to) throws IOException {
        int first = from / eventsPerSubject;
        int end = to / eventsPerSubject;
        ConsoleFigures.print("Until searchable", loader.send(first, end, (long) (end - first) * eventsPerSubject), "s");
        JsonNode index = loader.settle();
        ConsoleFigures.print("Results in the index", index.at("/docs/count").asDouble(), "");
    }

    private Map<String, Double> measure(
            CheckoutNodes nodes, HttpEndpoint admin, QueryTimer timer, int events, int warmUpSeconds)
            throws IOException {
        List<QueryTimer.Asker> subjects = new ArrayList<>();
        for (int i = 0; i < ASKERS; i++) {
            String subject = MicroWorkload.subject(i * (events / eventsPerSubject) / ASKERS);
            subjects.add(new QueryTimer.Asker(
                    subject,
                    admin.as(nodes.run("token", "--role", "subject", "--subject", subject)
                            .strip())));
        }
        timer.run(subjects, Duration.ofSeconds(warmUpSeconds));
        Map<String, QueryTimer.Medians> medians = new LinkedHashMap<>(timer.run(subjects, Duration.ofSeconds(seconds)));
        medians.putAll(timer.run(List.of(new QueryTimer.Asker(null, admin)), Duration.ofSeconds(seconds / 2)));
        medians.forEach((label, median) -> {
            ConsoleFigures.print(label + ": API, median", median.api(), "ms");
            ConsoleFigures.print(label + ": Elasticsearch, median", median.direct(), "ms");
            ConsoleFigures.print(label + ": API to Elasticsearch", median.api() / median.direct(), "times");
        });
        Map<String, Double> times = new LinkedHashMap<>();
        medians.forEach((label, median) -> times.put(label, median.api()));
        for (var page : PAGES) {
            times.put(page.getKey(), time(admin, page.getKey(), page.getValue()));
        }
        timeProofs(admin, events / eventsPerSubject);
        return times;
    }

    /** Returns the median milliseconds that some requests take, one after the other. */
    private static double time(HttpEndpoint api, String label, List<String> paths) throws IOException {
        double[] millis = new double[5];
        for (int i = -2; i < millis.length; i++) {
            long start = System.nanoTime();
            for (String path : paths) {
                api.json(path);
            }
            millis[Math.max(0, i)] = 1_000 * Pacing.secondsSince(start);
        }
        Arrays.sort(millis);
        ConsoleFigures.print(label + ": median", millis[millis.length / 2], "ms");
        return millis[millis.length / 2];
    }

    private void export(HttpEndpoint api, String format) throws IOException {
        long start = System.nanoTime();
        // In every format, one line of each event names its application.
        long events = api.countLines(
                "GET", "/v1/export?format=" + format, new byte[0], line -> line.contains("application-"));
        if (events != small - small % eventsPerSubject) {
            throw new IOException("the export in " + format + " has " + events + " events");
        }
        ConsoleFigures.print(
                "Export of %,d as %s, from a heap of %s".formatted(events, format, exportHeap),
                Pacing.secondsSince(start),
                "s");
    }

    /** Times the proofs of results of different subjects, which lie all over the ledger. */
    private void timeProofs(HttpEndpoint admin, int subjects) throws IOException {
        double[] millis = new double[PROOFS];
        for (int i = -PROOFS; i < PROOFS; i++) {
            int subject = (int) ((long) (i + PROOFS) * subjects / (2 * PROOFS));
            long before = MicroWorkload.START
                    + (long) ((subject < small / eventsPerSubject ? small : (double) subjects * eventsPerSubject)
                            * (1 - Math.abs(i) * 0.8 / PROOFS));
            String identity = admin.json(
                            "/v1/events?limit=1&subject=" + MicroWorkload.subject(subject) + "&to=" + before)
                    .at("/items/0/identity")
                    .asText();
            long start = System.nanoTime();
            admin.get("/v1/ledger/proof?identity=" + identity);
            millis[Math.max(0, i)] = 1_000 * Pacing.secondsSince(start);
        }
        Arrays.sort(millis);
        ConsoleFigures.print("A proof: median", millis[PROOFS / 2], "ms");
        ConsoleFigures.print("A proof: p95", millis[PROOFS * 95 / 100], "ms");
    }
}
