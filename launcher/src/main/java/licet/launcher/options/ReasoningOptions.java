package licet.launcher.options;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import licet.policy.Engine;
import licet.policy.reasoner.Reasoner;
import licet.policy.vocabulary.Vocabulary;
import picocli.CommandLine.Option;

/** The options of every command that reasons. */
public final class ReasoningOptions {
    public static final String VOCABULARY =
            "An OWL, RDFS or SKOS file, or a folder of them, to add to the built-in vocabulary. Repeatable.";

    @Option(names = "--vocabulary", paramLabel = "PATH", split = ",", description = VOCABULARY)
    List<Path> vocabularies = List.of();

    @Option(
            names = "--reasoner",
            paramLabel = "NAME",
            defaultValue = Reasoner.COMPILED,
            description = "compiled (the default), hermit, or the class name of an OWLReasonerFactory.")
    String reasoner;

    @Option(
            names = "--reasoner-jar",
            paramLabel = "JAR",
            split = ",",
            description = "A jar, or a folder of jars, with that class. Repeatable.")
    List<Path> jars = List.of();

    @Option(
            names = "--reasoner-time-limit",
            paramLabel = "DURATION",
            defaultValue = "10s",
            description = "How long an OWL reasoner may take over one question (default: ${DEFAULT-VALUE}).")
    public Duration timeLimit;

    public Engine engine() {
        Vocabulary vocabulary = Vocabulary.load(vocabularies);
        return new Engine(vocabulary, Reasoner.named(reasoner, jars, vocabulary, timeLimit));
    }
}
