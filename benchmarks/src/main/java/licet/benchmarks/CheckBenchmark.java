package licet.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import licet.generator.Workload;
import licet.policy.vocabulary.Vocabulary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code POST /v1/check} against an authenticated route that does nothing, on one server, in alternating rounds. */
@Command(
        name = "check",
        description = "Requests a second of /v1/check, against an empty route.",
        showDefaultValues = true)
final class CheckBenchmark implements Callable<Integer> {
    private static final int CONNECTIONS = 64;

    /** More would leave the JIT compiler no time on a small machine. */
    private static final int WARM_UP_CONNECTIONS = 4;

    private static final int ROUNDS = 3;
    private static final Duration ROUND = Duration.ofSeconds(5);

    @Option(names = "--subjects")
    int subjects = 10_000;

    @Option(names = "--warm-up-seconds", description = "Of checks; the empty route gets a quarter.")
    int warmUp = 40;

    @Override
    public Integer call() throws IOException {
        try (Stack stack = new Stack()) {
            Workload workload = new Workload(Vocabulary.load(List.of()), 1, 5);
            Client client =
                    stack.serve("store", "2g", "--services", "consent-store").client();
            client.postConsents(workload, subjects);
            HttpLoad load = new HttpLoad(client);
            List<byte[]> empty = List.of(load.request("/v1/me", new byte[0]));
            List<byte[]> checks = IntStream.range(0, 100_000)
                    .mapToObj(number -> load.request("/v1/check", workload.event(number % subjects, number)))
                    .toList();
            load.run(empty, WARM_UP_CONNECTIONS, Duration.ofSeconds(warmUp / 4));
            load.run(checks, WARM_UP_CONNECTIONS, Duration.ofSeconds(warmUp));
            double baseline = 0;
            double checked = 0;
            for (int round = 0; round < ROUNDS; round++) {
                baseline += load.run(empty, CONNECTIONS, ROUND) / ROUNDS;
                checked += load.run(checks, CONNECTIONS, ROUND) / ROUNDS;
            }
            Main.report("GET /v1/me, " + CONNECTIONS + " connections", baseline, "requests/s");
            Main.report("POST /v1/check", checked, "requests/s");
            Main.report("Ratio", 100 * checked / baseline, "%");
        }
        return 0;
    }
}
