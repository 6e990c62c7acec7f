package licet.launcher.offline;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.ReasoningOptions;
import licet.policy.Engine;
import licet.policy.PolicyCheck;
import licet.policy.json.Json;
import licet.policy.model.Expression;
import licet.policy.model.Refusal;
import licet.policy.owl.PolicyFiles;
import licet.policy.vocabulary.Vocabulary;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code licet policy check}. */
@Command(
        name = "check",
        description = "Checks a business policy against consents, and prints one JSON line for each consent file.")
final class PolicyCheckCommand implements Callable<Integer> {
    @Option(
            names = "--business",
            paramLabel = "FILE",
            required = true,
            description = "The business policy, as an OWL document.")
    Path business;

    @Option(
            names = "--consent",
            paramLabel = "PATH",
            required = true,
            description = "A consent as an OWL document, or a folder of them.")
    Path consent;

    @Option(
            names = "--fail-on-violation",
            description = "Exit with status 1 if any consent does not permit the business policy.")
    boolean failOnViolation;

    @Mixin
    ReasoningOptions reasoning;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        PrintWriter err = spec.commandLine().getErr();
        Expression policy = PolicyFiles.read(business);
        List<Path> files = PolicyFiles.in(consent);
        boolean refused = false;
        boolean violated = false;
        try (Engine engine = reasoning.engine()) {
            Set<String> warned = new HashSet<>();
            warnOfUnknownTerms(engine.vocabulary(), business, policy, warned);
            PolicyCheck check = new PolicyCheck(engine, policy);
            for (Path file : files) {
                ObjectNode line =
                        Json.object().put("consent", file.getFileName().toString());
                try {
                    Expression granted = PolicyFiles.read(file);
                    warnOfUnknownTerms(engine.vocabulary(), file, granted, warned);
                    line.setAll(check.against(file.toString(), granted));
                } catch (Refusal e) {
                    err.println(e.reason());
                    line.setAll(check.unreadable(e));
                    refused = true;
                }
                violated |= !line.path("hasConsent").asBoolean();
                spec.commandLine().getOut().append(line.toString()).append('\n');
            }
        }
        return refused ? ExitStatus.REFUSED : violated && failOnViolation ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    private void warnOfUnknownTerms(Vocabulary vocabulary, Path file, Expression policy, Set<String> warned) {
        policy.mapTerms("", (property, term) -> {
            String warning =
                    warned.size() < 1_000 && warned.add(term.name()) ? vocabulary.warning(property, term) : null;
            if (warning != null) {
                spec.commandLine().getErr().println(file + ": warning: " + warning);
            }
            return term;
        });
    }
}
