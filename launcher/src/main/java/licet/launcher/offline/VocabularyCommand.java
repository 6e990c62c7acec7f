package licet.launcher.offline;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import licet.launcher.options.ExitStatus;
import licet.launcher.options.ReasoningOptions;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code licet vocabulary}. */
@Command(
        name = "vocabulary",
        description = "Shows, searches and lints the vocabulary. On its own, prints its version and files.")
public final class VocabularyCommand implements Callable<Integer> {
    @Option(
            names = "--vocabulary",
            paramLabel = "PATH",
            split = ",",
            scope = CommandLine.ScopeType.INHERIT,
            description = ReasoningOptions.VOCABULARY)
    List<Path> paths = List.of();

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() {
        Vocabulary vocabulary = Vocabulary.load(paths);
        print("version\t" + vocabulary.version());
        print("classes\t" + vocabulary.hierarchy().classes().size());
        vocabulary.sources().stream()
                .map(source -> "file\t" + source.name())
                .sorted()
                .forEach(this::print);
        return ExitStatus.DONE;
    }

    @Command(name = "tree", description = "Prints the classes under each attribute, or under one term.")
    int tree(
            @Parameters(paramLabel = "TERM", arity = "0..1", description = "Where to start.") @Nullable String term,
            @Option(names = "--depth", paramLabel = "N", description = "How many levels to show below it.") @Nullable
                    Integer depth) {
        VocabularyBrowser browser = new VocabularyBrowser(Vocabulary.load(paths));
        browser.tree(term, depth == null ? Integer.MAX_VALUE : depth).forEach(this::print);
        return ExitStatus.DONE;
    }

    @Command(
            name = "search",
            description =
                    "Prints the classes whose name or label has all the words. Exits with status 1 if there is none.")
    int search(
            @Parameters(paramLabel = "WORD", arity = "1..*", description = "Case does not matter.")
                    List<String> words) {
        VocabularyBrowser browser = new VocabularyBrowser(Vocabulary.load(paths));
        List<String> found = browser.search(words);
        found.forEach(this::print);
        if (found.isEmpty()) {
            spec.commandLine().getErr().println("licet: no class matches" + browser.hint(String.join("", words)));
        }
        return found.isEmpty() ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    @Command(
            name = "lint",
            description =
                    "Prints likely mistakes, and the axioms that can send a check to HermiT. Exits with status 1 if a class is unsatisfiable.")
    int lint() {
        Vocabulary vocabulary = Vocabulary.load(paths);
        List<String> findings = new VocabularyLint(vocabulary).findings();
        findings.forEach(this::print);
        spec.commandLine().getErr().println("Findings in vocabulary " + vocabulary.version() + ": " + findings.size());
        return vocabulary.hierarchy().unsatisfiable().isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private void print(String line) {
        spec.commandLine().getOut().append(line).append('\n');
    }
}
