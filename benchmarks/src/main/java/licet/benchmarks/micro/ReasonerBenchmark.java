package licet.benchmarks.micro;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Refusal;
import licet.policy.owl.PolicyPair;
import licet.policy.vocabulary.Vocabulary;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs {@link SubsumptionChecks} and prints a table. JMH's own output goes to standard error. */
@Command(
        name = "reasoner",
        mixinStandardHelpOptions = true,
        description = "Times one check with the compiled reasoner and with HermiT.")
final class ReasonerBenchmark implements Callable<Integer> {
    @Option(
            names = "--pilots",
            paramLabel = "FOLDER",
            required = true,
            description = "Cases at any depth: each a folder with a file business.owl and a folder consents.")
    Path pilots;

    @Option(names = "--vocabulary", paramLabel = "PATH", description = "The cases' vocabulary. Repeatable.")
    List<Path> vocabulary = List.of();

    @Option(
            names = "--large-vocabulary",
            paramLabel = "PATH",
            description = "More classes, such as DPV's, with which to time the compiled reasoner again. Repeatable.")
    List<Path> large = List.of();

    @Option(names = "--forks", paramLabel = "N", description = "JVMs for each figure (default: ${DEFAULT-VALUE}).")
    int forks = 2;

    @Option(
            names = "--iterations",
            paramLabel = "N",
            description = "Iterations of warm-up, and then of measurement, in each (default: ${DEFAULT-VALUE}).")
    int iterations = 5;

    @Option(
            names = "--iteration-millis",
            paramLabel = "N",
            description = "The least length of an iteration (default: ${DEFAULT-VALUE}).")
    int millis = 2_000;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws RunnerException {
        try {
            return report(PolicyPair.under(pilots), spec.commandLine().getOut());
        } catch (Refusal | IOException e) {
            spec.commandLine()
                    .getErr()
                    .println(e instanceof NoSuchFileException ? e.getMessage() + ": no such folder" : e.getMessage());
            return CommandLine.ExitCode.USAGE;
        }
    }

    private int report(List<PolicyPair> pairs, PrintWriter out) throws RunnerException {
        Vocabulary own = Vocabulary.load(vocabulary);
        try (PreparedPairs prepared = new PreparedPairs(pairs, own)) {
            long agreements = prepared.agreements();
            out.printf(
                    "%d pairs; %d on the fast path; the reasoners agree on %d.%n%n",
                    pairs.size(), prepared.onFastPath(), agreements);
            if (agreements < pairs.size()) {
                return CommandLine.ExitCode.SOFTWARE;
            }
        }
        List<Path> both = Stream.concat(vocabulary.stream(), large.stream()).toList();
        Map<List<Path>, Integer> classes = new LinkedHashMap<>();
        classes.put(vocabulary, own.hierarchy().classes().size());
        classes.computeIfAbsent(
                both, paths -> Vocabulary.load(paths).hierarchy().classes().size());

        Result<?> hermit = measure("hermit", vocabulary, pairs.size());
        List<String> rows =
                new ArrayList<>(List.of(row("HermiT", own.hierarchy().classes().size(), hermit, hermit)));
        for (Map.Entry<List<Path>, Integer> loaded : classes.entrySet()) {
            rows.add(row("Compiled", loaded.getValue(), measure("compiled", loaded.getKey(), pairs.size()), hermit));
            rows.add(row(
                    "Compiled, compiling both sides each time",
                    loaded.getValue(),
                    measure("compiling", loaded.getKey(), pairs.size()),
                    hermit));
        }
        out.println("| Reasoner | Classes | Microseconds a check | Times as fast as HermiT in the first row |");
        out.println("|---|--:|--:|--:|");
        rows.forEach(out::println);
        out.flush();
        return CommandLine.ExitCode.OK;
    }

    private Result<?> measure(String method, List<Path> paths, int pairs) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(Pattern.quote(SubsumptionChecks.class.getName() + "." + method) + "$")
                .param("cases", pilots.toString())
                .param("vocabulary", paths.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)))
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MICROSECONDS)
                .operationsPerInvocation(pairs)
                .forks(forks)
                .warmupIterations(iterations)
                .warmupTime(TimeValue.milliseconds(millis))
                .measurementIterations(iterations)
                .measurementTime(TimeValue.milliseconds(millis))
                .shouldFailOnError(true)
                .build();
        return new Runner(options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
                .runSingle()
                .getPrimaryResult();
    }

    private static String row(String name, int classes, Result<?> result, Result<?> hermit) {
        String error = Double.isNaN(result.getScoreError())
                ? ""
                : String.format(Locale.ROOT, " +/- %,.3f", result.getScoreError());
        return String.format(
                Locale.ROOT,
                "| %s | %,d | %,.3f%s | %,.0f |",
                name,
                classes,
                result.getScore(),
                error,
                hermit.getScore() / result.getScore());
    }
}
