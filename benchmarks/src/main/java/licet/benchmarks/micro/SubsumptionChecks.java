package licet.benchmarks.micro;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import licet.policy.owl.PolicyPair;
import licet.policy.vocabulary.Vocabulary;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The methods that JMH times. One invocation checks every pair, so each reasoner is timed on the same mix. */
@State(Scope.Benchmark)
public class SubsumptionChecks {
    @Param("")
    public String cases = "";

    /** The vocabulary's paths, joined as in a class path. */
    @Param("")
    public String vocabulary = "";

    private PreparedPairs prepared;

    @Setup
    @Initializer
    public void prepare() throws IOException {
        List<Path> paths = Pattern.compile(File.pathSeparator)
                .splitAsStream(vocabulary)
                .filter(path -> !path.isEmpty())
                .map(Path::of)
                .toList();
        prepared = new PreparedPairs(PolicyPair.under(Path.of(cases)), Vocabulary.load(paths));
        // A collection moves the compiled policies together in memory. Without it they would be scattered among the
        // garbage from loading the vocabulary, and a larger vocabulary would seem slower.
        System.gc();
    }

    @TearDown
    public void close() {
        prepared.close();
    }

    @Benchmark
    public int compiled() {
        return prepared.compiled();
    }

    @Benchmark
    public int compiling() {
        return prepared.compiling();
    }

    @Benchmark
    public int hermit() {
        return prepared.hermit();
    }

    /** Tells NullAway that JMH calls a method first. */
    @interface Initializer {}
}
