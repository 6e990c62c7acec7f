package licet.benchmarks.micro;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The benchmarks' entry point. */
@Command(
        name = "benchmarks",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            CheckerBenchmark.class,
            CheckRouteBenchmark.class,
            ConnectionsBenchmark.class,
            DecisionsBenchmark.class,
            DurabilityBenchmark.class,
            FeaturesBenchmark.class,
            HistoryBenchmark.class,
            LinksBenchmark.class,
            StoreBenchmark.class,
            ReasonerBenchmark.class,
            QueryBenchmark.class,
        })
public final class MicroBenchmarks {
    private MicroBenchmarks() {}

    public static void main(String[] args) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
        System.exit(new CommandLine(new MicroBenchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }
}
