package licet.launcher;

import picocli.CommandLine.Command;

/** {@code licet restore}. */
@Command(name = "restore")
final class RestoreCommand {}
