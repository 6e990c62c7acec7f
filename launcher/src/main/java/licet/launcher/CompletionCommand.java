package licet.launcher;

import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code licet completion}. */
@Command(
        name = "completion",
        description = "Prints a script that completes commands and options in Bash and Zsh.",
        footer = "%nTo use it: source <(licet completion)")
final class CompletionCommand implements Callable<Integer> {
    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() {
        spec.commandLine()
                .getOut()
                .print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
        return ExitStatus.DONE;
    }
}
