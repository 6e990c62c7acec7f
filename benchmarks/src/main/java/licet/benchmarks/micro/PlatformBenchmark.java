package licet.benchmarks.micro;

import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import licet.benchmarks.harness.HttpEndpoint;
import licet.generator.MicroWorkload;
import licet.policy.vocabulary.Vocabulary;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Compares this build's whole platform with another's. Each has servers of its own, and they take turns. */
@Command(
        name = "platform",
        description = "Events a second until searchable, and bytes an event, against another build.",
        showDefaultValues = true)
final class PlatformBenchmark implements Callable<Integer> {
    private static final int SUBJECTS = 1_000;

    @Option(names = "--baseline", required = true, paramLabel = "JAR", description = "The other build's licet.jar.")
    Path baseline;

    @Option(names = "--events", description = "Of each turn. Each side first warms up for two turns.")
    int events = 200_000;

    @Option(names = "--turns")
    int turns = 4;

    /** One build, and what has been measured of it. */
    private final class Side {
        private final CheckoutNodes nodes;
        private final HttpEndpoint elasticsearch;
        private final PlatformLoad load;
        private double seconds;

        Side(CheckoutNodes nodes, MicroWorkload workload) throws IOException {
            this.nodes = nodes;
            CheckoutNodes.ReadyNode server = nodes.serve("all", "1g", "--elasticsearch-heap", "2g");
            elasticsearch = server.jvm().elasticsearch();
            load = new PlatformLoad(nodes, server, workload, SUBJECTS);
            load.send(0, SUBJECTS, 2L * events);
            load.settle();
        }

        /** The other side's turn starts only once this side's merges have ended. */
        void takeTurn() throws IOException {
            seconds += load.send(0, SUBJECTS, events);
            load.settle();
        }

        double rate() {
            return (double) turns * events / seconds;
        }

        /** The topics' records, and the index as one segment, so that the state of its merges plays no part. */
        double bytesPerEvent() throws IOException {
            elasticsearch.post(PlatformLoad.INDEX + "/_forcemerge?max_num_segments=1", new byte[0]);
            elasticsearch.post(PlatformLoad.INDEX + "/_refresh", new byte[0]);
            long index = load.settle().at("/store/size_in_bytes").asLong();
            long topics =
                    FileUtils.listFiles(nodes.folder().resolve("all/kafka").toFile(), new String[] {"log"}, true)
                            .stream()
                            .mapToLong(File::length)
                            .sum();
            return (double) (index + topics) / ((turns + 2L) * events);
        }
    }

    @Override
    public Integer call() throws IOException {
        MicroWorkload workload = new MicroWorkload(Vocabulary.load(List.of()), 1, 5);
        try (CheckoutNodes own = new CheckoutNodes();
                CheckoutNodes other = new CheckoutNodes(baseline)) {
            List<Side> sides = List.of(new Side(own, workload), new Side(other, workload));
            for (int turn = 0; turn < turns; turn++) {
                for (Side side : turn % 2 == 0 ? sides : Lists.reverse(sides)) {
                    side.takeTurn();
                }
            }
            ConsoleFigures.print("This build, until searchable", sides.get(0).rate(), "events/s");
            ConsoleFigures.print("The baseline", sides.get(1).rate(), "events/s");
            ConsoleFigures.print(
                    "Ratio", 100 * sides.get(0).rate() / sides.get(1).rate(), "%");
            ConsoleFigures.print(
                    "This build, in the topics and the index", sides.get(0).bytesPerEvent(), "bytes an event");
            ConsoleFigures.print("The baseline", sides.get(1).bytesPerEvent(), "bytes an event");
        }
        return 0;
    }
}
