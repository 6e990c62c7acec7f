package licet.launcher.serve;

import java.io.IOException;
import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.InstallationOptions;
import licet.runtime.auth.Secret;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code licet init}. */
@Command(
        name = "init",
        description = "Writes a new installation's secret file, which every node of a cluster is given.")
public final class InitCommand implements Callable<Integer> {
    @Mixin
    InstallationOptions installation;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        Secret.create(installation.secretFile());
        spec.commandLine().getOut().println(installation.secretFile());
        return ExitStatus.DONE;
    }
}
