package licet.launcher.serve;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.InstallationOptions;
import licet.policy.json.Names;
import licet.policy.model.Refusal;
import licet.runtime.auth.Caller;
import licet.runtime.auth.Role;
import licet.runtime.auth.Tokens;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code licet token}. */
@Command(name = "token", description = "Prints a bearer token signed with the installation's secret.")
public final class TokenCommand implements Callable<Integer> {
    @Option(
            names = "--role",
            paramLabel = "ROLE",
            required = true,
            description = "subject, application, controller or admin.")
    Role role;

    @Option(names = "--subject", paramLabel = "ID", description = "Whose data a subject's token opens.")
    @Nullable
    String subject;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "For the other roles: how the consent history names the bearer.")
    @Nullable
    String name;

    @Option(
            names = "--valid-for",
            paramLabel = "DURATION",
            defaultValue = "90d",
            description = "Default: ${DEFAULT-VALUE}.")
    Duration validity;

    @Mixin
    InstallationOptions installation;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        if ((role == Role.SUBJECT) != (subject != null)) {
            throw new Refusal(
                    subject == null
                            ? "--role subject needs --subject"
                            : "--subject would not limit a token of the role " + role.key()
                                    + "; use --role subject, or --name");
        }
        String bearer = subject != null
                ? Names.of("--subject", subject)
                : Names.of("--name", Objects.requireNonNullElse(name, role.key()));
        spec.commandLine()
                .getOut()
                .println(new Tokens(installation.secret()).issue(new Caller(role, bearer), validity));
        return ExitStatus.DONE;
    }
}
