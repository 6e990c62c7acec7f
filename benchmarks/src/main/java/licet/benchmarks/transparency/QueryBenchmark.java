package licet.benchmarks.transparency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import licet.benchmarks.Client;
import licet.benchmarks.Main;
import licet.benchmarks.Stack;
import licet.generator.Workload;
import licet.policy.Engine;
import licet.policy.json.Json;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The queries at two sizes of one index, which grows by gaining subjects, and an export of the smaller from a small heap. */
@Command(
        name = "queries",
        description = "Q1 to Q14 at two sizes, through the API and straight to Elasticsearch; and an export.",
        showDefaultValues = true)
public final class QueryBenchmark implements Callable<Integer> {
    /** Each needs a token of their own: a controller's read would also wait for the audit trail. */
    private static final int ASKERS = 8;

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

    @Override
    public Integer call() throws IOException {
        if (eventsPerSubject < 100 || small < eventsPerSubject || large - small < eventsPerSubject) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(), "each size must add a subject, with at least 100 events");
        }
        try (Stack stack = new Stack();
                Engine engine = Engine.builtIn("compiled")) {
            Stack.Server server = stack.serve("all", "1g", "--elasticsearch-heap", elasticsearchHeap);
            Client elasticsearch = new Client(URI.create(server.address("Elasticsearch")), "none");
            Workload workload = new Workload(engine.vocabulary(), 1, 5);
            server.client().postConsents(workload, large / eventsPerSubject);
            awaitRepair(server.client());
            ResultLoader loader = new ResultLoader(elasticsearch, engine, workload);
            QueryTimer timer = new QueryTimer(elasticsearch);

            load(loader, 0, small);
            try (Stack.Server lean = stack.serve(
                    "lean",
                    exportHeap,
                    "--services",
                    "transparency-api",
                    "--elasticsearch",
                    elasticsearch.url().toString())) {
                for (String format : formats) {
                    export(lean.client(), format);
                }
            }
            Map<String, QueryTimer.Medians> before = measure(stack, server.client(), timer, small, warmUp);
            load(loader, small, large);
            measure(stack, server.client(), timer, large, warmUp / 4)
                    .forEach((label, after) -> Main.report(
                            label + ": API, larger size to smaller",
                            after.api() / requireNonNull(before.get(label)).api(),
                            "times"));
        }
        return 0;
    }

    private void load(ResultLoader loader, int from, int to) throws IOException {
        long start = System.nanoTime();
        loader.add(from / eventsPerSubject, to / eventsPerSubject, eventsPerSubject);
        JsonNode index = loader.statistics();
        Main.report("Loading", Main.secondsSince(start), "s");
        Main.report("Results in the index", index.at("/docs/count").asDouble(), "");
        Main.report("Its size", index.at("/store/size_in_bytes").asDouble() / 1e6, "MB");
    }

    private Map<String, QueryTimer.Medians> measure(
            Stack stack, Client admin, QueryTimer timer, int events, int warmUpSeconds) throws IOException {
        List<QueryTimer.Asker> subjects = new ArrayList<>();
        for (int i = 0; i < ASKERS; i++) {
            String subject = Workload.subject(i * (events / eventsPerSubject) / ASKERS);
            subjects.add(new QueryTimer.Asker(
                    subject,
                    new Client(
                            admin.url(),
                            stack.run("token", "--role", "subject", "--subject", subject)
                                    .strip())));
        }
        timer.run(subjects, Duration.ofSeconds(warmUpSeconds));
        Map<String, QueryTimer.Medians> medians = new LinkedHashMap<>(timer.run(subjects, Duration.ofSeconds(seconds)));
        medians.putAll(timer.run(List.of(new QueryTimer.Asker(null, admin)), Duration.ofSeconds(seconds / 2)));
        medians.forEach((label, median) -> {
            Main.report(label + ": API, median", median.api(), "ms");
            Main.report(label + ": Elasticsearch, median", median.direct(), "ms");
            Main.report(label + ": API to Elasticsearch", median.api() / median.direct(), "times");
        });
        return medians;
    }

    private void export(Client api, String format) throws IOException {
        long start = System.nanoTime();
        long events;
        try (BufferedReader in =
                new BufferedReader(new InputStreamReader(api.get("/v1/export?format=" + format), UTF_8))) {
            // In every format, one line of each event names its application.
            events = in.lines().filter(line -> line.contains("application-")).count();
        }
        if (events != small - small % eventsPerSubject) {
            throw new IOException("the export in " + format + " has " + events + " events");
        }
        Main.report(
                "Export of %,d as %s, from a heap of %s".formatted(events, format, exportHeap),
                Main.secondsSince(start),
                "s");
    }

    /** Otherwise the consents could arrive after their results, and set off rechecks. */
    private static void awaitRepair(Client api) throws IOException {
        String pending;
        do {
            LockSupport.parkNanos(500_000_000);
            try (InputStream in = api.get("/v1/stats")) {
                pending =
                        Json.parseOwn(in.readAllBytes()).path("pendingRechecks").asText();
            }
        } while (!pending.equals("0"));
    }
}
