package licet.launcher;

import picocli.CommandLine.Command;

/** {@code licet reindex}. */
@Command(name = "reindex")
final class ReindexCommand {}
