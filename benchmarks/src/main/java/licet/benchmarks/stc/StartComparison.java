package licet.benchmarks.stc;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import licet.benchmarks.harness.ChildJvm;
import licet.benchmarks.harness.Pacing;

/** Compares how soon two builds answer, when their {@code licet} scripts start them with the default settings. */
record StartComparison(Rivals rivals, Subtask subtask) {

    private static final int SERVE_TURNS = 3;
    private static final int CHECK_TURNS = 7;

    void run() throws IOException {
        for (TaskMeasurements side : rivals.both()) {
            List<String> sizes = List.of(
                    "generate",
                    "--seed",
                    "1",
                    "--users",
                    Integer.toString(subtask.load().users()));
            finish(side.licet, sizes, "--type", "consent", "-o", "consents.jsonl");
            finish(side.licet, sizes, "--num", Long.toString(subtask.load().events()), "-o", "events.jsonl");
        }
        Rivals.Turn check = side ->
                finish(side.licet, List.of("check"), "--consents", "consents.jsonl", "--events", "events.jsonl");
        compare("licet check", CHECK_TURNS, check);
        compare("licet serve", SERVE_TURNS, side -> serve(side.licet));
    }

    /** The first run finds nothing prepared, and the second saves its classes, so those are reported apart. */
    private void compare(String command, int turns, Rivals.Turn turn) throws IOException {
        for (String early : List.of("first " + command, "second " + command)) {
            rivals.figures(early, rivals.inTurns(early, 1, turn), "s");
        }
        rivals.figures(command, rivals.inTurns(command, turns, turn), "s");
    }

    /** Returns the seconds until a command has ended. */
    private static double finish(MeasuredPlatform licet, List<String> words, String... more) throws IOException {
        long start = System.nanoTime();
        ChildJvm command =
                script(licet, Stream.concat(words.stream(), Stream.of(more)).toList());
        int status = command.process().onExit().join().exitValue();
        double seconds = Pacing.secondsSince(start);
        licet.installation.stop(command);
        if (status != 0) {
            throw new IOException("licet " + words.get(0) + " failed; " + licet.servers.logs + " has its output");
        }
        return seconds;
    }

    /** Returns the seconds until it is ready. Every start but the first finds its data folder. */
    private static double serve(MeasuredPlatform licet) throws IOException {
        long start = System.nanoTime();
        ChildJvm server = script(licet, List.of("serve", "--data", "data", "--port", "0", "--kafka-port", "0"));
        server.awaitApi();
        double seconds = Pacing.secondsSince(start);
        licet.installation.stop(server);
        return seconds;
    }

    private static ChildJvm script(MeasuredPlatform licet, List<String> arguments) throws IOException {
        return licet.installation.script(licet.build.script(), licet.name + "-" + arguments.get(0), arguments);
    }
}
