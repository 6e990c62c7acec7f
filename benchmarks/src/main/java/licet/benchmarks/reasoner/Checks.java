package licet.benchmarks.reasoner;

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

/** What JMH runs. One invocation checks every pair, so each reasoner is timed on the same mix. */
@State(Scope.Benchmark)
public class Checks {
    @Param("")
    public String cases = "";

    /** Paths, joined as in a class path. */
    @Param("")
    public String vocabulary = "";

    private Workload workload;

    @Setup
    @Initializer
    public void prepare() throws IOException {
        List<Path> paths = Pattern.compile(File.pathSeparator)
                .splitAsStream(vocabulary)
                .filter(path -> !path.isEmpty())
                .map(Path::of)
                .toList();
        workload = new Workload(PolicyPair.under(Path.of(cases)), Vocabulary.load(paths));
        // Otherwise the compiled policies lie among the garbage of loading, more thinly the larger the vocabulary.
        System.gc();
    }

    @TearDown
    public void close() {
        workload.close();
    }

    @Benchmark
    public int compiled() {
        return workload.compiled();
    }

    @Benchmark
    public int compiling() {
        return workload.compiling();
    }

    @Benchmark
    public int hermit() {
        return workload.hermit();
    }

    /** Tells NullAway that JMH calls a method first. */
    @interface Initializer {}
}
