package licet.benchmarks.micro;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times the features that have no benchmark of their own, in one installation that grows to ten times its size. */
@Command(
        name = "features",
        description =
                "Links, notices, requests, the feed, webhooks, formats, backup and more, at a size and at ten times it.",
        showDefaultValues = true)
final class FeaturesBenchmark implements Callable<Integer> {
    @Option(names = "--people", description = "At first. Each has four events.")
    int people = 2_000;

    @Mixin
    WorkloadOption data = new WorkloadOption();

    @Override
    public Integer call() throws IOException {
        try (CheckoutNodes nodes = new CheckoutNodes();
                FeatureTour tour = new FeatureTour(nodes, data.of(5))) {
            Map<String, Double> small = tour.growTo(people);
            Map<String, Double> large = tour.growTo(10 * people);
            System.out.printf("%n%-58s %,10d %,10d  Ratio%n", "Milliseconds, with so many people", people, 10 * people);
            small.forEach((label, before) -> {
                double after = requireNonNull(large.get(label));
                System.out.printf("%-58s %,10.1f %,10.1f %6.1f%n", label, before, after, after / before);
            });
        }
        return 0;
    }
}
