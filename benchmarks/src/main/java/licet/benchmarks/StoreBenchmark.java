package licet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import licet.generator.Workload;
import licet.policy.Engine;
import licet.policy.json.Json;
import licet.policy.reasoner.Reasoner;
import org.apache.commons.io.FileUtils;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Imports many subjects' consents, then serves and checks them, with 2 GB of heap for each service. */
@Command(name = "store", description = "Import, cache and audience at a million subjects.", showDefaultValues = true)
final class StoreBenchmark implements Callable<Integer> {
    private static final String HEAP = "2g";
    private static final int CHECKS_PER_REQUEST = 1_000;

    @Option(names = "--subjects")
    int subjects = 1_000_000;

    @Override
    public Integer call() throws IOException {
        try (Stack stack = new Stack();
                Engine engine = Engine.builtIn(Reasoner.COMPILED)) {
            Workload workload = new Workload(engine.vocabulary(), 1, 5);
            double plain = PlainRdfLoad.run(stack.folder().resolve("plain"), workload, subjects);
            FileUtils.deleteDirectory(stack.folder().resolve("plain").toFile());
            Main.report("Straight into RDF4J", plain, "consents/s");

            Client store =
                    stack.serve("store", HEAP, "--services", "consent-store").client();
            double imported = importAll(stack, store, workload);
            Main.report("licet import, until the store has applied all", imported, "consents/s");
            Main.report("Ratio", 100 * imported / plain, "%");
            Main.report(
                    "RDF store on disk",
                    FileUtils.sizeOfDirectory(
                                    stack.folder().resolve("store/services").toFile())
                            / 1e6,
                    "MB");

            zipf(store, workload);
            audience(store, workload);
            checkEveryone(stack, workload, engine);
        }
        return 0;
    }

    private double importAll(Stack stack, Client store, Workload workload) throws IOException {
        Path file = stack.folder().resolve("consents.jsonl");
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            for (int subject = 0; subject < subjects; subject++) {
                out.write(workload.consent(subject));
                out.write('\n');
            }
        }
        long start = System.nanoTime();
        stack.run("import", "--consents", file.toString(), "--url", store.url().toString(), "--token", store.token());
        while (store.metric("licet_store_versions_applied_total") < subjects) {
            LockSupport.parkNanos(100_000_000);
        }
        return subjects / Main.secondsSince(start);
    }

    /** As many checks as subjects, with exponent 1; the first half fills the cache. */
    private void zipf(Client store, Workload workload) throws IOException {
        ZipfDistribution ranks = new ZipfDistribution(new Well19937c(1), subjects, 1.0);
        check(store, workload, ranks);
        double hits = store.metric("cache_gets_total", "hit");
        double all = store.metric("cache_gets_total");
        check(store, workload, ranks);
        // Each check also looks up its application, which is always a hit.
        double lookups = (store.metric("cache_gets_total") - all) / 2;
        Main.report(
                "Subjects found in the cache, Zipf traffic",
                100 * (store.metric("cache_gets_total", "hit") - hits - lookups) / lookups,
                "%");
    }

    private void check(Client store, Workload workload, ZipfDistribution ranks) throws IOException {
        for (int done = 0; done < subjects / 2; done += CHECKS_PER_REQUEST) {
            ByteArrayOutputStream batch = new ByteArrayOutputStream();
            for (int i = 0; i < CHECKS_PER_REQUEST; i++) {
                batch.writeBytes(workload.event(ranks.sample() - 1, done + i));
                batch.write('\n');
            }
            store.post("/v1/check", batch.toByteArray()).transferTo(OutputStream.nullOutputStream());
        }
    }

    private static void audience(Client store, Workload workload) throws IOException {
        byte[] policy = Json.bytes(Json.parse(workload.consent(0)).at("/simplePolicies/0"));
        long start = System.nanoTime();
        try (BufferedReader found =
                new BufferedReader(new InputStreamReader(store.post("/v1/audience", policy), UTF_8))) {
            long count = found.lines().count();
            Main.report("Audience query, which found " + count, Main.secondsSince(start), "s");
        }
    }

    private void checkEveryone(Stack stack, Workload workload, Engine engine) throws IOException {
        try (Backlog backlog = new Backlog(stack.kafka(), workload, subjects, subjects)) {
            long start = System.nanoTime();
            stack.serve("checker", HEAP, "--services", "compliance-checker");
            backlog.await(subjects);
            Main.report("A new checker reads all, and judges an event of each", Main.secondsSince(start), "s");
            backlog.verify(engine);
        }
    }
}
