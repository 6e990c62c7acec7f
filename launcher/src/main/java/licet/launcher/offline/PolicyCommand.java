package licet.launcher.offline;

import licet.launcher.client.PreviewCommand;
import picocli.CommandLine.Command;

/** {@code licet policy}. */
@Command(
        name = "policy",
        description = "Checks and compares OWL policy documents, and previews an application's policy.",
        subcommands = {PolicyCheckCommand.class, PolicyCompareCommand.class, PreviewCommand.class})
public final class PolicyCommand {}
