package licet.launcher;

import picocli.CommandLine.Command;

/** {@code licet bench}. */
@Command(name = "bench")
final class BenchCommand {}
