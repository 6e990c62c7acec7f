package licet.launcher;

import picocli.CommandLine.Command;

/** {@code licet completion}. */
@Command(name = "completion")
final class CompletionCommand {}
