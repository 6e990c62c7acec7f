package licet.launcher.offline;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.ReasoningOptions;
import licet.policy.Engine;
import licet.policy.compiled.Permission;
import licet.policy.compiled.Usage;
import licet.policy.json.Json;
import licet.policy.owl.PolicyPair;
import licet.policy.reasoner.Decision;
import licet.policy.reasoner.Reasoner;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code licet policy compare}. */
@Command(
        name = "compare",
        description = "Compares a reasoner's verdicts and speed with HermiT's. Exits with status 1 if they disagree.")
final class PolicyCompareCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FOLDER",
            description = "Cases at any depth: each a folder with a file business.owl and a folder consents.")
    Path cases;

    @Option(
            names = "--warm-up",
            paramLabel = "DURATION",
            defaultValue = "3s",
            description = "How long each reasoner runs before it is timed (default: ${DEFAULT-VALUE}).")
    Duration warmUp;

    @Mixin
    ReasoningOptions reasoning;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    private record Question(Path consent, Permission permission, Usage usage) {}

    private record Trial(List<Decision> decisions, double microsPerCheck) {}

    @Override
    public Integer call() throws IOException {
        List<PolicyPair> pairs = PolicyPair.under(cases);
        try (Engine engine = reasoning.engine();
                Reasoner hermit = Reasoner.hermit(engine.vocabulary(), reasoning.timeLimit)) {
            List<Question> questions = pairs.stream()
                    .map(pair -> new Question(
                            pair.consentFile(),
                            engine.compiler().permission(pair.consent()),
                            engine.compiler().usage(pair.business())))
                    .toList();
            Trial candidate = trial(engine.reasoner(), questions);
            Trial reference = trial(hermit, questions);
            ObjectNode report = Json.object()
                    .put("pairs", pairs.size())
                    .put("vocabulary", engine.vocabulary().version());
            report.set("candidate", summary(engine.reasoner().name(), candidate));
            report.set("reference", summary(hermit.name(), reference));
            report.put("timesAsFast", rounded(reference.microsPerCheck / candidate.microsPerCheck));
            ArrayNode disagreements = report.putArray("disagreements");
            for (int i = 0; i < questions.size(); i++) {
                Decision own = candidate.decisions.get(i);
                Decision expected = reference.decisions.get(i);
                if (!own.isUndecided() && !expected.isUndecided() && own.isYes() != expected.isYes()) {
                    disagreements
                            .addObject()
                            .put("consent", questions.get(i).consent.toString())
                            .put("candidate", own.isYes())
                            .put("reference", expected.isYes());
                }
            }
            spec.commandLine().getOut().println(report.toPrettyString());
            return disagreements.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
        }
    }

    private Trial trial(Reasoner reasoner, List<Question> questions) {
        long start = System.nanoTime();
        for (int i = 0; System.nanoTime() - start < warmUp.toNanos(); i = (i + 1) % questions.size()) {
            reasoner.covers(questions.get(i).permission, questions.get(i).usage);
        }
        List<Decision> decisions = new ArrayList<>(questions.size());
        start = System.nanoTime();
        for (Question question : questions) {
            decisions.add(reasoner.covers(question.permission, question.usage));
        }
        return new Trial(decisions, Math.max(1, System.nanoTime() - start) / 1e3 / questions.size());
    }

    private static ObjectNode summary(String name, Trial trial) {
        return Json.object()
                .put("reasoner", name)
                .put("covered", trial.decisions.stream().filter(Decision::isYes).count())
                .put(
                        "undecided",
                        trial.decisions.stream().filter(Decision::isUndecided).count())
                .put(
                        "passedToHermit",
                        trial.decisions.stream()
                                .filter(decision -> !decision.reasoner().equals(name))
                                .count())
                .put("microsPerCheck", rounded(trial.microsPerCheck));
    }

    private static double rounded(double value) {
        return Math.round(value * 100) / 100.0;
    }
}
