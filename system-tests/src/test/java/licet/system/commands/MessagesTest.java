package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.policy.json.PlainWords;
import licet.policy.language.Language;
import licet.policy.language.Languages;
import licet.policy.model.LegalBasis;
import licet.policy.vocabulary.Vocabulary;
import licet.system.harness.LicetProcess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every message that a person may read is in every built-in language. The messages are found in the sources. */
class MessagesTest {
    private static final Path PAGES =
            LicetProcess.ROOT.resolve("transparency-api/src/main/resources/licet/transparency/web");

    /** In these, every sentence is for the person. */
    private static final List<String> CLASSES = List.of(
            "AnswerPage", "Language", "PlainWords", "MeaningJson", "SubjectCopyPage", "ErasureReceipt", "ActionRoutes");

    /** A string, and the call that translates it if there is one. */
    private static final Pattern STRING = Pattern.compile(
            "(\\b(?:t|say|parts\\.add|add\\.accept)\\(\\s*)?\"([^\"\\\\\\n]*+(?:\\\\.[^\"\\\\\\n]*+)*+)\"");

    private static final Pattern SENTENCE =
            Pattern.compile("([A-Z][a-z]* |\\{0} ).*|[A-Z][a-z]+[.:…]?|(all |your )?consent( [a-z]+)?");

    @ParameterizedTest
    @ValueSource(strings = {"de", "fr"})
    void language_hasEveryMessage_andNoOther(String tag) throws IOException {
        Set<String> wanted = new TreeSet<>();
        for (Path script : scripts()) {
            strings(script).filter(found -> found.group(1) != null).forEach(found -> wanted.add(found.group(2)));
        }
        for (Path source : classes()) {
            strings(source)
                    .filter(found -> found.group(1) != null
                            || (SENTENCE.matcher(found.group(2)).matches()
                                    && !found.group(2).equals("consent")))
                    .forEach(found -> wanted.add(found.group(2)));
        }
        Pattern.compile("(?:a owl:Class|Property)[^\\n]*rdfs:label \"([^\"]*)\"")
                .matcher(Files.readString(
                        LicetProcess.ROOT.resolve("policy/src/main/resources/licet/policy/vocabulary/built-in.ttl")))
                .results()
                .forEach(label -> wanted.add(label.group(1)));
        Stream.of(LegalBasis.values()).forEach(basis -> wanted.add(basis.key().replace('-', ' ')));
        Set<String> translated = Languages.BUILT_IN.choose(tag).messages().keySet();
        assertThat(wanted).hasSizeGreaterThan(400);
        assertThat(Sets.difference(wanted, translated))
                .as("missing from %s.json", tag)
                .isEmpty();
        assertThat(Sets.difference(translated, wanted))
                .as("no longer used, but in %s.json", tag)
                .isEmpty();
    }

    @Test
    void subjectsPages_haveNoSentenceThatIsNotTranslated() throws IOException {
        for (Path script : scripts()) {
            assertThat(strings(script)
                            .filter(found -> found.group(1) == null)
                            .map(found -> found.group(2))
                            .filter(text -> SENTENCE.matcher(text).matches() && !text.equals("Licet")))
                    .as("outside t() in %s", script)
                    .isEmpty();
        }
    }

    @Test
    void operatorsFile_addsALanguage_whoseGapsAreEnglish(@TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(folder.resolve("pl.json"), "{\"English\": \"Polski\", \"Until {0}\": \"Do {0}\"}");
        Language polish = Languages.BUILT_IN.with(List.of(file)).choose("pl-PL, de;q=0.8");
        assertThat(List.of(polish.name(), polish.say("Until {0}", "$1 {0}"), polish.say("Cancel")))
                .containsExactly("Polski", "Do $1 {0}", "Cancel");
        assertThat(Languages.BUILT_IN.choose("pl, *;;").tag()).isEqualTo("en");
        assertThat(Languages.BUILT_IN.choose("-").tag()).isEqualTo("en");
        assertThat(Languages.BUILT_IN.named("language", "de-AT").tag()).isEqualTo("de");
        assertThatThrownBy(() -> Languages.BUILT_IN.named("language", "pl")).hasMessageContaining("[en, de, fr]");
        Files.writeString(file, "{\"English\": \"Polski\", \"Until {0}\": \"Do {1}\"}");
        assertThatThrownBy(() -> Languages.BUILT_IN.with(List.of(file))).hasMessageContaining("\"Until {0}\"");
    }

    @Test
    void vocabularysOwnLabel_isUsedInItsLanguage(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("own.ttl"), """
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<https://example.org/Steps> a <http://www.w3.org/2002/07/owl#Class> ; rdfs:label "Step counts"@en, "Schritte"@de-AT .
""");
        Vocabulary vocabulary = Vocabulary.load(List.of(file));
        assertThat(Stream.of("en", "de", "fr")
                        .map(tag -> new PlainWords(vocabulary, Languages.BUILT_IN.choose(tag))
                                .label("https://example.org/Steps")))
                .containsExactly("Step counts", "Schritte", "Step counts");
    }

    private static List<Path> scripts() throws IOException {
        try (Stream<Path> files = Files.walk(PAGES)) {
            return files.filter(file -> PAGES.relativize(file).toString().matches("(?!controller/|reference/).*\\.js"))
                    .toList();
        }
    }

    private static List<Path> classes() throws IOException {
        List<Path> found = new ArrayList<>();
        for (String module : List.of("policy", "consent-store", "transparency-api")) {
            try (Stream<Path> files =
                    Files.walk(LicetProcess.ROOT.resolve(module).resolve("src/main/java"))) {
                files.filter(file ->
                                CLASSES.contains(file.getFileName().toString().replace(".java", "")))
                        .forEach(found::add);
            }
        }
        assertThat(found).hasSameSizeAs(CLASSES);
        return found;
    }

    /** Without comments, and with strings that are added up as one. */
    private static Stream<java.util.regex.MatchResult> strings(Path source) throws IOException {
        return STRING.matcher(Files.readString(source)
                        .replaceAll("(?s)/\\*\\*.*?\\*/|(?m)^\\s*//[^\\n]*", "")
                        .replaceAll("\"\\s*\\+\\s*\"", ""))
                .results();
    }
}
