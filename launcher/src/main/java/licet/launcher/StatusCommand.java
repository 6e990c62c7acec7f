package licet.launcher;

import picocli.CommandLine.Command;

/** {@code licet status}. */
@Command(name = "status")
final class StatusCommand {}
