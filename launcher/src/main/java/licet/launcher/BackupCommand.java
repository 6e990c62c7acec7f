package licet.launcher;

import picocli.CommandLine.Command;

/** {@code licet backup}. */
@Command(name = "backup")
final class BackupCommand {}
