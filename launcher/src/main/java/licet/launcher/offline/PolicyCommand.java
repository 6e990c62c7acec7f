package licet.launcher.offline;

import picocli.CommandLine.Command;

/** {@code licet policy}. */
@Command(
        name = "policy",
        description = "Works with OWL policy documents.",
        subcommands = {PolicyCheckCommand.class, PolicyCompareCommand.class})
public final class PolicyCommand {}
