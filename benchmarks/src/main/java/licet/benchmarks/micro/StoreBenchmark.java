package licet.benchmarks.micro;

import java.io.IOException;
import java.util.concurrent.Callable;
import licet.benchmarks.harness.HttpEndpoint;
import licet.benchmarks.harness.Pacing;
import licet.generator.MicroWorkload;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.reasoner.Reasoner;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Imports many subjects' consents, and asks about all of them, in one process with the heap of a deployed checker. */
@Command(
        name = "store",
        description = "Import, audiences, memory and verdicts at a million subjects.",
        showDefaultValues = true)
final class StoreBenchmark implements Callable<Integer> {
    private static final int EVENTS = 200_000;

    @Option(names = "--subjects")
    int subjects = 1_000_000;

    @Option(names = "--policies", description = "In each consent.")
    int policies = 5;

    @Option(names = "--linked", description = "So many of the subjects get a second ID.")
    int linked;

    @Option(names = "--heap", description = "Of the process, which also holds the broker.")
    String heap = "1g";

    @Mixin
    WorkloadOption data = new WorkloadOption();

    @Override
    public Integer call() throws IOException {
        try (CheckoutNodes nodes = new CheckoutNodes();
                Engine engine = Engine.builtIn(Reasoner.COMPILED)) {
            MicroWorkload workload = data.of(policies);
            HttpEndpoint first =
                    nodes.serve("store", heap, "--services", "consent-store").api();
            long start = System.nanoTime();
            first.storeAll("/v1/consents", subjects, workload::consent, stored -> {});
            nodes.await(
                    "consents in the store", subjects, () -> (long) first.metric("licet_store_versions_applied_total"));
            ConsoleFigures.print(
                    "Import, until a check sees them", subjects / Pacing.secondsSince(start), "consents/s");
            if (linked > 0) {
                start = System.nanoTime();
                first.storeAll("/v1/consents", linked, subject -> LinksBenchmark.links(subject, 2), stored -> {});
                nodes.await("links in the store", subjects + linked, () ->
                        (long) first.metric("licet_store_versions_applied_total"));
                ConsoleFigures.print("Links imported", linked / Pacing.secondsSince(start), "links/s");
            }
            long members = audience("An audience", first, workload);
            ConsoleFigures.print(
                    "The store of subjects on disk",
                    FileUtils.sizeOfDirectory(
                                    nodes.folder().resolve("store/services").toFile())
                            / 1e6,
                    "MB");

            nodes.killAll();
            start = System.nanoTime();
            HttpEndpoint second = nodes.serve("store", heap, "--services", "consent-store,compliance-checker")
                    .api();
            ConsoleFigures.print("A start after kill -9", Pacing.secondsSince(start), "s");
            if (audience("An audience, as the first request", second, workload) != members) {
                throw new IOException("The run is invalid: the audiences differ");
            }

            try (EventBacklog backlog =
                    new EventBacklog(nodes.kafka(), workload, Math.min(subjects, EVENTS), 1, EVENTS)) {
                nodes.await("results", EVENTS, backlog::judged);
                backlog.verify(engine);
            }
            ConsoleFigures.print(
                    "Heap in use at the end, with its garbage",
                    second.metric("jvm_memory_used_bytes", "area=\"heap\"") / 1e6,
                    "MB");
        }
        return 0;
    }

    private static long audience(String label, HttpEndpoint store, MicroWorkload workload) throws IOException {
        byte[] use = Json.bytes(Json.parse(workload.consent(0)).at("/simplePolicies/0"));
        long start = System.nanoTime();
        long members = store.countLines("POST", "/v1/audience", use, line -> true);
        ConsoleFigures.print(label, Pacing.secondsSince(start), "s");
        return members;
    }
}
