package licet.launcher;

import picocli.CommandLine.Command;

/** {@code licet policy}. */
@Command(
        name = "policy",
        description = "Works with OWL policy documents.",
        subcommands = {PolicyCheckCommand.class, PolicyCompareCommand.class})
final class PolicyCommand {}
