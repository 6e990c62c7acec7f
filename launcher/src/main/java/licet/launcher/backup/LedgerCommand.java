package licet.launcher.backup;

import picocli.CommandLine.Command;

/** {@code licet ledger}. */
@Command(
        name = "ledger",
        description = "Verifies the ledger, in which every record is committed.",
        subcommands = LedgerVerifyCommand.class)
public final class LedgerCommand {}
