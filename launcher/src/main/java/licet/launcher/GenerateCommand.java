package licet.launcher;

import picocli.CommandLine.Command;

/** {@code licet generate}. */
@Command(name = "generate")
final class GenerateCommand {}
