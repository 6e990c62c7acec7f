package licet.policy.vocabulary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import licet.policy.Conformance;
import licet.policy.model.Attribute;
import licet.policy.model.Refusal;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VocabularyLoaderTest {
    private static final String PREFIXES = """
            @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
            @prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix x: <https://x.example/terms#> .
            @prefix svpr: <http://www.specialprivacy.eu/vocabs/processing#> .
            """;
    private static final String X = "https://x.example/terms#";

    @TempDir
    Path folder;

    @Test
    void load_skosAndRdfs_giveClassesWithLabelsPrefixesAndBareNames() throws IOException {
        write("deep/terms.data", PREFIXES + """
                x:Score rdfs:subClassOf svpr:Analyze ; skos:narrower x:Rank ; skos:related x:Other .
                x:Sort a skos:Concept ; skos:broader x:Rank ; skos:prefLabel "Trier"@fr, "Sorting"@en .
                x:since a owl:DatatypeProperty ; rdfs:range <http://www.w3.org/2001/XMLSchema#date> .""");
        write("LICENSE.md", "# Licence\n<http://www.w3.org/2002/07/owl#>");
        write(".git/broken.ttl", "<");

        Vocabulary vocabulary = Vocabulary.load(List.of(folder));

        assertThat(vocabulary.hierarchy().ancestors(X + "Sort"))
                .contains(X + "Rank", X + "Score", Spelling.iri("svpr:Analyse"))
                .doesNotContain(X + "Other");
        assertThat(vocabulary.label("x:Sort")).isEqualTo("Sorting");
        assertThat(Stream.of("x:Sort", "SORT").map(name -> resolve(vocabulary, Attribute.PROCESSING, name)))
                .containsOnly(X + "Sort");
        assertThat(vocabulary.sources()).extracting(Vocabulary.Source::name).containsExactly("terms.data");
    }

    @Test
    void load_imports_resolveAmongTheFilesOrAreNamed() throws IOException {
        write("a.ttl", PREFIXES + """
                <urn:a> a owl:Ontology ; owl:imports <https://x.example/terms>, <http://www.specialprivacy.eu/vocabs/data> .
                x:duty a owl:FunctionalProperty .""");
        write(
                "b.omn",
                "Ontology: Import: <https://x.example/terms> Class: <urn:b> SubClassOf: <" + X
                        + "duty> some <svd:Health>".replace("svd:", "http://www.specialprivacy.eu/vocabs/data#"));
        Path alone = write("c.ofn", "Ontology(Import(<https://x.example/terms>))");
        write("d.ttl", PREFIXES + "x: a owl:Ontology . x:duty a owl:ObjectProperty .");

        assertThat(Vocabulary.load(List.of(folder)).ontology().logicalAxioms().map(Object::toString))
                .contains("FunctionalObjectProperty(<" + X + "duty>)")
                .anyMatch(axiom -> axiom.startsWith("SubClassOf(<urn:b> ObjectSomeValuesFrom"));
        assertThatThrownBy(() -> Vocabulary.load(List.of(alone)))
                .hasMessageContaining(alone + ": imports <https://x.example/terms>");
    }

    @Test
    void version_dependsOnContentAlone() throws IOException {
        Path one = write("one.ttl", PREFIXES + "x:A a owl:Class .");
        Path two = write("two.ttl", PREFIXES + "x:B a owl:Class .");
        Vocabulary vocabulary = Vocabulary.load(List.of(one, two));
        List<Path> restored = new ArrayList<>(List.of(two));
        for (Vocabulary.Source source : vocabulary.sources()) {
            restored.add(write(
                    "restored/" + restored.size(),
                    UTF_8.decode(source.content()).toString()));
        }

        assertThat(vocabulary.version())
                .isEqualTo(Vocabulary.load(restored).version())
                .isNotEqualTo(Vocabulary.load(List.of(one)).version());
    }

    @Test
    void load_prefixesInConflict_areDroppedOrKeepTheirBuiltInMeaning() throws IOException {
        write("one.ttl", PREFIXES + "@prefix svd: <urn:other:> . x:A a owl:Class .");
        write("two.ttl", "@prefix x: <urn:x:> .");

        Vocabulary vocabulary = Vocabulary.load(List.of(folder));

        assertThat(resolve(vocabulary, Attribute.DATA, "x:A")).isEqualTo("x:A");
        assertThat(vocabulary.shortName(Spelling.iri("svd:Health"))).isEqualTo("svd:Health");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "x:A rdfs:subClassOf y:B .|bad.ttl: not valid Turtle",
                "x:A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty x:p ] .|bad.ttl: a class expression is incomplete",
                "x:A owl:disjointwith x:B . [] a owl:AllDisjointClasses ; owl:members x:A .|bad.ttl: the list",
                "x:A owl:disjointWith x:B . x:A a owl:Class . x:B a owl:Class . x:i a x:A, x:B .|contradicts itself",
                "x:p a owl:ObjectProperty, owl:TransitiveProperty, owl:FunctionalProperty .|HermiT cannot reason"
            })
    void load_badFile_namesTheCause(String turtle, String cause) throws IOException {
        write("bad.ttl", PREFIXES + turtle);

        assertThatThrownBy(() -> Vocabulary.load(List.of(folder)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    @Test
    void load_nothingThere_isRefused() {
        assertThatThrownBy(() -> Vocabulary.load(List.of(folder)))
                .hasMessageContaining("has no OWL, RDFS or SKOS file");
        assertThatThrownBy(() -> Vocabulary.load(List.of(folder.resolve("absent"))))
                .hasMessageContaining("absent: no such file");
    }

    @Tag("conformance")
    @ParameterizedTest
    @ValueSource(strings = {"special-2018", "special-2019"})
    void load_special_joinsTheBuiltInTerms(String name) {
        Hierarchy hierarchy = Vocabulary.load(List.of(Conformance.path("vocabularies/" + name)))
                .hierarchy();

        assertThat(hierarchy.unsatisfiable()).isEmpty();
        assertThat(hierarchy.classes())
                .hasSizeGreaterThan(
                        Vocabulary.load(List.of()).hierarchy().classes().size())
                .allMatch(iri -> Spelling.iri(iri).equals(iri));
    }

    @Tag("conformance")
    @Test
    void load_dpv_attachesItUnderBothFormsOfIri() {
        Vocabulary dpv = Vocabulary.load(List.of(Conformance.path("vocabularies/dpv-2.3")));

        assertThat(dpv.hierarchy().unsatisfiable()).isEmpty();
        assertThat(dpv.hierarchy().classes()).hasSizeGreaterThan(6_700);
        assertThat(Stream.of(
                                "https://w3id.org/dpv/owl#Advertising",
                                "https://w3id.org/dpv#Advertising",
                                "dpv-owl:Advertising",
                                "advertising")
                        .map(name -> resolve(dpv, Attribute.PURPOSE, name)))
                .containsOnly("https://w3id.org/dpv#Advertising");
        Map.of(
                        "pd:EmailAddress",
                        "spl:AnyData",
                        "dpv:Collect",
                        "spl:AnyProcessing",
                        "dpv:Advertising",
                        "spl:AnyPurpose",
                        "dpv:ThirdParty",
                        "spl:AnyRecipient",
                        "loc:BE",
                        "spl:AnyLocation",
                        "loc:DE",
                        "loc:EU",
                        "loc:FR",
                        "loc:EU27")
                .forEach((term, above) -> assertThat(dpv.hierarchy().ancestors(Spelling.iri(term)))
                        .contains(Spelling.iri(above)));
        assertThat(dpv.hierarchy().ancestors(Spelling.iri("loc:GB"))).doesNotContain(Spelling.iri("loc:EU27"));
    }

    private static String resolve(Vocabulary vocabulary, Attribute attribute, String written) {
        return vocabulary
                .resolve(attribute.property(), Spelling.term(attribute.property(), written))
                .name();
    }

    private Path write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), content);
    }
}
