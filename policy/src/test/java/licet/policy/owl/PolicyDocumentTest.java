package licet.policy.owl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.model.Expression;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Spelling;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.ManchesterSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.N3DocumentFormat;
import org.semanticweb.owlapi.formats.NQuadsDocumentFormat;
import org.semanticweb.owlapi.formats.NTriplesDocumentFormat;
import org.semanticweb.owlapi.formats.OBODocumentFormat;
import org.semanticweb.owlapi.formats.OWLXMLDocumentFormat;
import org.semanticweb.owlapi.formats.RDFJsonDocumentFormat;
import org.semanticweb.owlapi.formats.RDFJsonLDDocumentFormat;
import org.semanticweb.owlapi.formats.RDFXMLDocumentFormat;
import org.semanticweb.owlapi.formats.TrigDocumentFormat;
import org.semanticweb.owlapi.formats.TrixDocumentFormat;
import org.semanticweb.owlapi.formats.TurtleDocumentFormat;
import org.semanticweb.owlapi.model.AddImport;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLDataFactory;
import org.semanticweb.owlapi.model.OWLDocumentFormat;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyManager;

class PolicyDocumentTest {
    private static final String PREFIXES = """
            @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
            @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
            @prefix spl: <http://www.specialprivacy.eu/langs/usage-policy#> . @prefix : <https://shop.example/terms#> .
            """;
    private static final String RDF_XML = """
            <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
                     xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">%s</rdf:RDF>""";
    private static final Expression DAYS = new Expression.Interval(Spl.DURATION_IN_DAYS, 1, 30);
    private static final Expression POLICY = Expression.allOf(List.of(
            some("spl:hasData", Expression.anyOf(List.of(term("svd:Location"), term("pd:Name")))),
            some("spl:hasProcessing", term("svpr:Analyse")),
            some("spl:hasStorage", Expression.allOf(List.of(some("spl:hasLocation", term("svl:EU")), DAYS)))));

    private static final AtomicInteger REQUESTS = new AtomicInteger();
    private static HttpServer server;

    @BeforeAll
    static void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            REQUESTS.incrementAndGet();
            exchange.sendResponseHeaders(404, -1);
            exchange.close();
        });
        server.start();
        URI.create(url()).toURL().openConnection().getHeaderField(0);
        assertThat(REQUESTS.getAndSet(0)).as("the server counts requests").isEqualTo(1);
    }

    @AfterAll
    static void stopServer() {
        server.stop(0);
    }

    static Stream<OWLDocumentFormat> formats() {
        return Stream.of(
                new FunctionalSyntaxDocumentFormat(),
                new ManchesterSyntaxDocumentFormat(),
                new OWLXMLDocumentFormat(),
                new RDFXMLDocumentFormat(),
                new TurtleDocumentFormat(),
                new NTriplesDocumentFormat(),
                new NQuadsDocumentFormat(),
                new TrigDocumentFormat(),
                new TrixDocumentFormat(),
                new N3DocumentFormat(),
                new RDFJsonDocumentFormat(),
                new RDFJsonLDDocumentFormat(),
                new OBODocumentFormat());
    }

    @ParameterizedTest
    @MethodSource("formats")
    void read_anySyntax_givesThePolicyAndFollowsNoImport(OWLDocumentFormat format) throws Exception {
        String document = written(format);

        assertThat(read(document)).isEqualTo(POLICY);
        assertThat(PolicyDocument.read(document.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_16)))
                .isEqualTo(POLICY);
        assertThat(read("\uFEFF" + document)).isEqualTo(POLICY);
        assertThat(PolicyDocument.looksLikeOwl(document)).isTrue();
        assertThat(document).contains("127.0.0.1");
        assertThat(REQUESTS).hasValue(0);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void read_damagedDocument_givesAPolicyOrARefusal(OWLDocumentFormat format) throws Exception {
        String document = written(format);
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < Integer.getInteger("licet.fuzz.cases", 50); i++) {
            StringBuilder damaged = new StringBuilder(document);
            int at = random.nextInt(document.length());
            switch (random.nextInt(3)) {
                case 0 -> damaged.setLength(at);
                case 1 -> damaged.delete(at, at + random.nextInt(40));
                default -> damaged.insert(at, "()[]{}<>\"'.,;#&\\@ ".charAt(random.nextInt(18)));
            }
            try {
                read(damaged.toString());
            } catch (Refusal e) {
                assertThat(e.reason()).isNotBlank().doesNotContain("\n");
                refused++;
            }
        }
        assertThat(refused).isPositive();
        assertThat(REQUESTS).hasValue(0);
    }

    @Test
    void read_rdfWithoutDeclarations_unfoldsPartsAndRenamesAliases() {
        assertThat(read(PREFIXES + """
                :Policy owl:equivalentClass [ owl:intersectionOf (
                  [ owl:onProperty spl:hasData ; owl:someValuesFrom [ owl:unionOf (
                    <http://www.specialprivacy.eu/vocabs/data#Location> <https://w3id.org/dpv/pd/owl#Name> ) ] ]
                  [ a owl:Restriction ; owl:onProperty spl:hasProcessing ;
                    owl:someValuesFrom <http://www.specialprivacy.eu/vocabs/processing#Analyze> ]
                  [ a owl:Restriction ; owl:onProperty spl:hasStorage ; owl:someValuesFrom :Month ] ) ] .
                :Month owl:equivalentClass [ owl:intersectionOf (
                  [ owl:onProperty spl:hasLocation ; owl:someValuesFrom <http://www.specialprivacy.eu/vocabs/locations#EU> ]
                  [ owl:onProperty spl:durationInDays ; owl:someValuesFrom [ owl:onDatatype xsd:integer ;
                    owl:withRestrictions ( [ xsd:minInclusive 1 ] [ xsd:maxInclusive 30 ] ) ] ] ) ] .
                """)).isEqualTo(POLICY);
    }

    @Test
    void read_outsidePl_keepsThePartWithCanonicalIris() {
        assertThat(
                        read(
                                "Ontology(EquivalentClasses(<urn:p> ObjectComplementOf(<https://w3id.org/dpv/owl#Marketing>)))"))
                .isEqualTo(new Expression.Opaque("ObjectComplementOf(<https://w3id.org/dpv#Marketing>)"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ObjectSomeValuesFrom(ObjectInverseOf(<urn:r>) owl:Thing)",
                "DataAllValuesFrom(<urn:d> DatatypeRestriction(xsd:decimal xsd:minExclusive \"1.5\"^^xsd:decimal))",
                "DataSomeValuesFrom(<urn:d> DataOneOf(\"a \\\"word\\\" :)\"@en))",
                "DataMaxCardinality(1 <urn:d> DataComplementOf(rdf:PlainLiteral))"
            })
    void read_outsidePl_keepsItsMeaning(String expression) {
        Expression policy = read("Ontology(EquivalentClasses(<urn:p> " + expression + "))");

        assertThat(OwlExpressions.toOwl(policy)).isEqualTo(OwlExpressions.parse(expression));
    }

    static Stream<Object[]> refused() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> "_:n%d owl:intersectionOf ( _:n%d [ owl:complementOf _:n%<d ] ) .\n".formatted(i, i + 1))
                .collect(Collectors.joining());
        String doublingNames = IntStream.range(0, 20)
                .mapToObj(i ->
                        "EquivalentClasses(<urn:n%d> ObjectUnionOf(<urn:n%d> ObjectSomeValuesFrom(<urn:p> <urn:n%<d>)))"
                                .formatted(i, i + 1))
                .collect(Collectors.joining());
        String laughs = IntStream.range(1, 30)
                .mapToObj(i -> "<!ENTITY e%d \"&e%d;&e%<d;\">".formatted(i, i - 1))
                .collect(Collectors.joining());
        String terms = IntStream.range(0, 3_000)
                .mapToObj(i -> "\"t%d\": \"t%d\",".formatted(i, i + 1))
                .collect(Collectors.joining());
        String policy = PREFIXES + ":P owl:equivalentClass ";
        return Stream.of(new Object[][] {
            {"", "empty"},
            {"Dear Sir", "starts with \"Dear Sir\""},
            {"Ontology(\nEquivalentClasses(<urn:p> ]", "line 2"},
            {PREFIXES + ":a :b nowhere:c .", "line 4"},
            {"Ontology()", "defines no policy"},
            {"Ontology(SubClassOf(<urn:p> ObjectUnionOf(<urn:a> <urn:b>)))", "not a definition"},
            {policy + "[ owl:unionOf (:a :b) ] . :Q owl:equivalentClass [ owl:unionOf (:a :c) ] .", "defines 2 policies"
            },
            {policy + "[ owl:unionOf (:a :P) ] .", "in terms of itself"},
            {policy + "[ owl:onProperty spl:hasData ; owl:someValuesFrom :a, :b ] .", "a second someValuesFrom"},
            {
                policy + "[ owl:intersectionOf ( :a [ owl:onProperty spl:hasData ; owl:someValueFrom :b ] ) ] .",
                "incomplete"
            },
            {policy + "[ owl:intersectionOf [ rdf:first :a ] ] .", "malformed"},
            {policy + "[ owl:intersectionOf () ] .", "empty"},
            {policy + "[ owl:intersectionOf ( :a . ) ] .", ""},
            {policy + "[ owl:intersectionOf _:l ] . _:l rdf:first :a ; rdf:rest _:l .", "malformed"},
            {policy + "_:c . _:c owl:complementOf _:c .", "contains itself"},
            {policy + "_:n0 .\n" + doubling, ""},
            {"Ontology(" + doublingNames + ")", "more than 10000 terms"},
            {policy + "[ owl:complementOf ".repeat(20_000), "levels deep"},
            {"Ontology(EquivalentClasses(<urn:p> " + "ObjectComplementOf(".repeat(20_000), "levels deep"},
            {
                "Ontology: ObjectProperty: <urn:r> Class: <urn:p> EquivalentTo: " + "<urn:r> some (".repeat(50_000)
                        + "<urn:p>",
                "levels deep"
            },
            {RDF_XML.formatted("<owl:Class><owl:complementOf>".repeat(20_000)), "levels deep"},
            {"{\"@context\": {" + terms + "\"t\": \"urn:t\"}, \"@id\": \"urn:p\"}", ""},
            {"{\"@graph\":".repeat(20_000), "levels deep"},
            {"@prefix a: <urn:" + "a".repeat(5_000) + "> .", "IRI is longer"},
            {"Ontology(" + " ".repeat(Limits.RECORD_BYTES) + ")", "larger than"},
            {"<!DOCTYPE r [<!ENTITY e0 \"ha\">" + laughs + "]>" + RDF_XML.formatted("&e29;"), "entit"},
            {"<!DOCTYPE r SYSTEM \"URL\">" + RDF_XML.formatted(""), "opens no URL"},
            {"<!DOCTYPE r [<!ENTITY e SYSTEM \"URL\">]>" + RDF_XML.formatted("&e;"), "opens no URL"},
            {
                "<!DOCTYPE r [<!ENTITY % e SYSTEM \"URL\"> %e;]><Ontology xmlns=\"http://www.w3.org/2002/07/owl#\"/>",
                "opens no URL"
            },
            {"{\"@context\": \"URL\", \"@id\": \"urn:p\"}", "opens no URL"},
            {"{\"@context\": {\"@version\": 1.1, \"@import\": \"URL\"}, \"@id\": \"urn:p\"}", "opens no URL"},
            {"format-version: 1.2\nontology: o\nowl-axioms: Ontology(Import(<URL>))\n", "defines no policy"},
        });
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("refused")
    void read_badDocument_namesTheCauseAndOpensNothing(String document, String cause, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(folder.resolve("context"), "{\"@context\": {}}");
        for (String address : List.of(url(), file.toUri().toString())) {
            assertThatThrownBy(() -> read(document.replace("URL", address)))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(cause);
        }
        assertThat(REQUESTS).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"userID\": \"ana\", \"evidence\": \"owl:Class\"}",
                "userID,purpose\nana,health",
                "@prefix owl: <http://www.w3.org/2002/07/owl#> . <urn:e> a splog:LogEntry ; splog:logEntryContent [ a owl:Class ] .",
                "<html lang=\"en\">",
                ""
            })
    void looksLikeOwl_records_isFalse(String head) {
        assertThat(PolicyDocument.looksLikeOwl(head)).isFalse();
    }

    /** The policy as the OWL API writes it, in an ontology that is named after the server and imports from it. */
    private static String written(OWLDocumentFormat format) throws Exception {
        OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
        OWLDataFactory factory = manager.getOWLDataFactory();
        OWLOntology ontology = manager.createOntology(IRI.create(url() + "/policy"));
        ontology.add(factory.getOWLEquivalentClassesAxiom(
                factory.getOWLClass("https://shop.example/terms#Policy"), OwlExpressions.toOwl(POLICY)));
        manager.applyChange(new AddImport(ontology, factory.getOWLImportsDeclaration(IRI.create(url()))));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ontology.saveOntology(format, out);
        return out.toString(UTF_8);
    }

    private static String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/terms";
    }

    private static Expression read(String document) {
        return PolicyDocument.read(document.getBytes(UTF_8));
    }

    private static Expression term(String name) {
        return new Expression.Term(Spelling.iri(name));
    }

    private static Expression some(String property, Expression filler) {
        return new Expression.Some(Spelling.iri(property), filler);
    }
}
