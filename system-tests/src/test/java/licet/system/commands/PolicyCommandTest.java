package licet.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import licet.policy.json.Json;
import licet.system.harness.CommandRun;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.semanticweb.owlapi.reasoner.structural.StructuralReasonerFactory;

class PolicyCommandTest {
    private static final String JFACT = "uk.ac.manchester.cs.jfact.JFactFactory";
    private static final String OTHER_ATTRIBUTES = """
            ObjectSomeValuesFrom(<spl:hasProcessing> <svpr:Copy>) ObjectSomeValuesFrom(<spl:hasPurpose> <svpu:News>)
            ObjectSomeValuesFrom(<spl:hasRecipient> <svr:Ours>) ObjectSomeValuesFrom(<spl:hasStorage> <spl:AnyStorage>)""";

    @TempDir
    Path folder;

    @BeforeEach
    void writeCase() throws IOException {
        Files.createDirectory(folder.resolve("consents"));
        write("business.owl", "<svd:Profile>");
        write("consents/narrow.txt", "<svd:Statistical>");
        write("consents/wide", "<svd:Derived>");
        Files.writeString(folder.resolve("consents/LICENSE.md"), "Not a consent.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"compiled", "hermit", JFACT})
    void check_folder_explainsEachVerdict(String reasoner) {
        CommandRun run = check("--reasoner", reasoner, "--reasoner-jar", "target/jfact");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.results().stream()
                        .map(line -> line.get("consent").asText() + " " + line.get("hasConsent") + " "
                                + line.get("reasoner").asText()))
                .containsExactly("narrow.txt false " + reasoner, "wide true " + reasoner);
        assertThat(run.results().get(0).at("/explanation/text").asText())
                .endsWith("data: it allows Statistics, not Profile.");
        assertThat(run.results().get(1).at("/explanation/coveredBy/0/policy").toString())
                .contains("#Derived");
    }

    @Test
    void check_violation_failsOnRequest() {
        assertThat(check("--fail-on-violation").status()).isEqualTo(1);
    }

    @Test
    void check_badConsents_areNamedAndTheRestJudged() throws IOException {
        write("consents/a", "<svpu:News>");
        Files.writeString(
                folder.resolve("consents/b"),
                "Ontology(EquivalentClasses(<urn:p> ObjectIntersectionOf(" + OTHER_ATTRIBUTES + ")))");
        Files.writeString(folder.resolve("consents/c"), "Ontology(");
        write("consents/d", "<svd:Profil>");

        CommandRun run = check();

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err())
                .contains(
                        "a: contradictory",
                        "b: \"data\" is missing",
                        "c: not valid OWL functional syntax",
                        "the nearest is svd:Profile");
        assertThat(reasons(run))
                .containsExactly(
                        "unreadable-consent",
                        "unreadable-consent",
                        "unreadable-consent",
                        "not-covered",
                        "not-covered",
                        "permitted");
    }

    @Test
    void check_contradictoryPart_isNeverPermitted() throws IOException {
        write("business.owl", "ObjectUnionOf(<svd:Profile> <svpu:News>)");

        assertThat(reasons(check())).containsExactly("contradictory", "contradictory");
    }

    @Test
    void check_pastASizeLimit_isUndecided() throws IOException {
        write("business.owl", "ObjectIntersectionOf(<svd:Profile> ObjectMaxCardinality(100000 <urn:r>))");

        assertThat(reasons(check())).containsExactly("undecided", "undecided");
    }

    @ParameterizedTest
    @CsvSource({
        JFACT + ",pom.xml,no such reasoner",
        JFACT + ",target/jfact/jfact-5.0.3.jar,it needs org/",
        JFACT + ",absent.jar,absent.jar: no such jar",
        "java.lang.String,target/jfact,not an OWLReasonerFactory"
    })
    void check_unusablePlugIn_namesTheCause(String reasoner, String jar, String cause) {
        CommandRun run = check("--reasoner", reasoner, "--reasoner-jar", jar);

        assertThat(run.status()).as(run.out()).isEqualTo(2);
        assertThat(run.err()).contains(cause);
    }

    @Test
    void compare_reasonerThatIsWrong_namesThePair() {
        CommandRun run = CommandRun.licet(
                "policy",
                "compare",
                folder,
                "--warm-up",
                "0s",
                "--reasoner",
                StructuralReasonerFactory.class.getName());

        assertThat(run.status()).as(run.err()).isEqualTo(1);
        assertThat(Json.parse(run.out()).get("disagreements").toString())
                .isEqualTo("[{\"consent\":\"consents/wide\",\"candidate\":false,\"reference\":true}]");
    }

    private CommandRun check(Object... more) {
        return CommandRun.licet(Stream.concat(
                        Stream.of(
                                "policy",
                                "check",
                                "--business",
                                folder.resolve("business.owl"),
                                "--consent",
                                folder.resolve("consents")),
                        Stream.of(more))
                .toArray());
    }

    private static Stream<String> reasons(CommandRun run) {
        return run.results().stream().map(line -> line.get("reason").asText());
    }

    private void write(String name, String data) throws IOException {
        Files.writeString(
                folder.resolve(name),
                "Ontology(EquivalentClasses(<urn:p> ObjectIntersectionOf(ObjectSomeValuesFrom(<spl:hasData> %s) %s)))"
                        .formatted(data, OTHER_ATTRIBUTES));
    }
}
