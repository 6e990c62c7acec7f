package licet.benchmarks;

import java.io.IOException;
import java.util.concurrent.Callable;
import licet.generator.Workload;
import licet.policy.Engine;
import licet.policy.reasoner.Reasoner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The checker's throughput with each reasoner: the same process, settings and topics, on one backlog. */
@Command(name = "checker", description = "The checker's throughput, compiled against HermiT.", showDefaultValues = true)
final class CheckerBenchmark implements Callable<Integer> {
    @Option(names = "--subjects")
    int subjects = 1_000;

    @Option(names = "--policies", description = "In each consent.")
    int policies = 5;

    @Option(
            names = "--events",
            description = "For the compiled reasoner; HermiT gets a hundredth. The first half of each warms up.")
    int events = 2_000_000;

    @Override
    public Integer call() throws IOException {
        try (Stack stack = new Stack();
                Engine engine = Engine.builtIn(Reasoner.COMPILED)) {
            Workload workload = new Workload(engine.vocabulary(), 1, policies);
            stack.serve("broker", "1g", "--services", "consent-store").client().postConsents(workload, subjects);
            long total = events + events / 100L;
            try (Backlog backlog = new Backlog(stack.kafka(), workload, subjects, total)) {
                double hermit = measure(stack, backlog, Reasoner.HERMIT, events / 200, events / 100);
                double compiled = measure(stack, backlog, Reasoner.COMPILED, total - events / 2, total);
                backlog.verify(engine);
                Main.report("Checker with HermiT", hermit, "events/s");
                Main.report("Checker with the compiled reasoner", compiled, "events/s");
                Main.report("Ratio", compiled / hermit, "times");
            }
        }
        return 0;
    }

    private static double measure(Stack stack, Backlog backlog, String reasoner, long warm, long end)
            throws IOException {
        try (Stack.Server checker =
                stack.serve("checker", "2g", "--services", "compliance-checker", "--reasoner", reasoner)) {
            long from = backlog.await(warm);
            long start = System.nanoTime();
            return (backlog.await(end) - from) / Main.secondsSince(start);
        }
    }
}
