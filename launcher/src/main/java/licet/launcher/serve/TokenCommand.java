package licet.launcher.serve;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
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
            description = "subject, application, planner, controller or admin.")
    Role role;

    @Option(names = "--subject", paramLabel = "ID", description = "Whose data a subject's token opens.")
    @Nullable
    String subject;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "For the other roles: how histories and results name the bearer.")
    @Nullable
    String name;

    @Option(
            names = "--application",
            paramLabel = "ID",
            split = ",",
            description =
                    "The applications that an application's token logs and checks for, or '*' for any (default: its --name).")
    List<String> applications = List.of();

    @Option(
            names = "--may",
            paramLabel = "RIGHT",
            split = ",",
            description = "For an application: link, which lets it link and unlink IDs.")
    Set<String> rights = Set.of();

    @Option(
            names = "--notice",
            paramLabel = "ID",
            split = ",",
            description = "Lets an application's token record decisions on these notices, and do nothing else.")
    List<String> notices = List.of();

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
        if (role != Role.APPLICATION && !(applications.isEmpty() && notices.isEmpty())) {
            throw new Refusal((notices.isEmpty() ? "--application" : "--notice")
                    + " would not limit a token of the role " + role.key() + "; use --role application");
        }
        if (!Set.of(Caller.LINK).containsAll(rights) || (role != Role.APPLICATION && !rights.isEmpty())) {
            throw new Refusal("--may takes only link, and only with --role application");
        }
        if (role == Role.APPLICATION && name == null && applications.isEmpty() && notices.isEmpty()) {
            spec.commandLine()
                    .getErr()
                    .println(
                            "licet: this token is only for an application called \"application\"; give --application or --name");
        }
        Set<String> own =
                applications.stream().map(id -> Names.of("--application", id)).collect(Collectors.toSet());
        String bearer = subject != null
                ? Names.of("--subject", subject)
                : Names.of(
                        "--name",
                        Objects.requireNonNullElse(
                                name, own.isEmpty() ? role.key() : String.join(",", new TreeSet<>(own))));
        spec.commandLine()
                .getOut()
                .println(new Tokens(installation.secret(), Clock.systemUTC())
                        .issue(
                                new Caller(
                                        role,
                                        bearer,
                                        own,
                                        rights,
                                        notices.stream()
                                                .map(id -> Names.of("--notice", id))
                                                .collect(Collectors.toSet())),
                                validity));
        return ExitStatus.DONE;
    }
}
