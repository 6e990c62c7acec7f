package licet.benchmarks;

import java.util.Locale;
import licet.benchmarks.reasoner.ReasonerBenchmark;
import licet.benchmarks.transparency.QueryBenchmark;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The benchmarks' entry point. */
@Command(
        name = "benchmarks",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            CheckerBenchmark.class,
            CheckBenchmark.class,
            StoreBenchmark.class,
            ReasonerBenchmark.class,
            QueryBenchmark.class,
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
        System.exit(new CommandLine(new Main()).execute(args));
    }

    /** Prints one measured figure. */
    public static void report(String measure, double value, String unit) {
        System.out.printf(
                Locale.ROOT, value >= 1_000 ? "%-58s %,12.0f %s%n" : "%-58s %,12.2f %s%n", measure, value, unit);
    }

    public static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}
