package licet.benchmarks.micro;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import licet.benchmarks.harness.HttpEndpoint;
import licet.generator.MicroWorkload;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.reasoner.Reasoner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures what linked IDs cost the checker. Each side has an installation of its own, with the same consents and events. */
@Command(
        name = "links",
        description = "The checker's throughput with three IDs for each person, against one.",
        showDefaultValues = true)
final class LinksBenchmark implements Callable<Integer> {
    private static final int IDS = 3;

    @Option(names = "--subjects")
    int subjects = 10_000;

    @Option(names = "--events", description = "For each side. The first half warms up.")
    int events = 2_000_000;

    @Mixin
    WorkloadOption data = new WorkloadOption();

    @Override
    public Integer call() throws IOException {
        try (Engine engine = Engine.builtIn(Reasoner.COMPILED)) {
            double alone = measure(engine, 1);
            double linked = measure(engine, IDS);
            ConsoleFigures.print("Checker with no links", alone, "events/s");
            ConsoleFigures.print("Checker with " + IDS + " IDs for each person", linked, "events/s");
            ConsoleFigures.print("Ratio", 100 * linked / alone, "%");
        }
        return 0;
    }

    private double measure(Engine engine, int ids) throws IOException {
        try (CheckoutNodes nodes = new CheckoutNodes()) {
            MicroWorkload workload = data.of(5);
            HttpEndpoint api =
                    nodes.serve("broker", "1g", "--services", "consent-store").api();
            api.storeAll("/v1/consents", subjects, workload::consent, stored -> {});
            if (ids > 1) {
                api.storeAll("/v1/consents", subjects, subject -> links(subject, ids), stored -> {});
            }
            try (EventBacklog backlog = new EventBacklog(nodes.kafka(), workload, subjects, ids, events)) {
                double rate = CheckerBenchmark.measure(nodes, backlog, Reasoner.COMPILED, events / 2, events);
                backlog.verify(engine);
                return rate;
            }
        }
    }

    static byte[] links(int subject, int ids) {
        ObjectNode record =
                Json.object().put("timestamp", MicroWorkload.START).put("userID", EventBacklog.id(subject, 0));
        IntStream.range(1, ids)
                .forEach(which -> record.withArrayProperty("links").add(EventBacklog.id(subject, which)));
        return Json.bytes(record);
    }
}
