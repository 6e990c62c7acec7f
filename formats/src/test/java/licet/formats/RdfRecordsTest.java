package licet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.formats.input.InputOptions.Content;
import licet.formats.rdf.GraphWindow;
import licet.formats.rdf.VersionWriter.Syntax;
import licet.policy.json.RandomVersions;
import licet.policy.model.Version;
import org.eclipse.rdf4j.model.Model;
import org.eclipse.rdf4j.rio.RDFFormat;
import org.eclipse.rdf4j.rio.Rio;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RdfRecordsTest {
    private static List<Version> versions(Version.Kind kind, int count) {
        RandomVersions random = new RandomVersions(3);
        Set<String> seen = new HashSet<>();
        return Stream.generate(() -> random.next(kind))
                .filter(version -> seen.add(version.identity()))
                .limit(count)
                .toList();
    }

    @Test
    void read_eventsThatDifferInADroppedProperty_stayTwo_andDroppedAttributesAreRefused() {
        String entry = """
                @prefix splog: <http://www.specialprivacy.eu/langs/splog#> . @prefix ex: <https://shop.example/> .
                @prefix spl: <http://www.specialprivacy.eu/langs/usage-policy#> .
                [] splog:dataSubject <http://www.example.com/users/ana> ; splog:validityTime "2024-03-01T00:00:00Z" ; %s .
                """;
        Function<String, Read> read =
                more -> Read.of(Content.EVENTS, entry.formatted(more).getBytes(UTF_8));

        assertThat(read.apply("ex:trace 1").identities())
                .hasSize(1)
                .isEqualTo(read.apply("ex:trace 1").identities())
                .isNotEqualTo(read.apply("ex:trace 2").identities());
        assertThat(read.apply("ex:privacy [ spl:hasData ex:Pulse ]").refusals)
                .singleElement()
                .asString()
                .contains("could change the verdict");
    }

    @ParameterizedTest
    @EnumSource
    void read_export_givesTheSameIdentities(Syntax syntax) {
        for (Version.Kind kind : Version.Kind.values()) {
            List<Version> versions = versions(kind, 300);
            Content content = kind == Version.Kind.CONSENT ? Content.CONSENTS : Content.APPLICATIONS;

            assertThat(Read.of(content, Samples.export(versions, syntax, true).getBytes(UTF_8))
                            .identities())
                    .isEqualTo(versions.stream().map(Version::identity).toList());
            assertThat(Read.of(
                                    content,
                                    Samples.export(versions.subList(0, 3), syntax, false)
                                            .getBytes(UTF_8))
                            .refusals)
                    .isNotEmpty();
        }
        assertThat(Read.consents(Samples.export(List.of(), syntax, true)).identities())
                .isEmpty();
    }

    @Test
    void read_exportRewrittenByAnotherTool_givesTheSameIdentities() throws IOException {
        List<Version> versions = versions(Version.Kind.CONSENT, 50);
        Model graph = Rio.parse(new StringReader(Samples.export(versions, Syntax.JSON_LD, true)), RDFFormat.JSONLD);
        StringWriter triples = new StringWriter();
        Rio.write(graph, triples, RDFFormat.NTRIPLES);
        List<String> lines = new ArrayList<>(triples.toString().lines().toList());
        Collections.shuffle(lines, new Random(4));

        assertThat(Read.consents(String.join("\n", lines)).identities())
                .containsExactlyInAnyOrderElementsOf(
                        versions.stream().map(Version::identity).toList());
    }

    @Test
    void read_exportThatLostATriple_isRefused() {
        String export = Samples.export(Read.consents(Samples.CONSENT).versions, Syntax.TURTLE, true);

        assertThat(Read.consents(export.replaceFirst(".*licet:expires.*\n", "")).refusals)
                .singleElement()
                .asString()
                .contains("does not match the hash in its IRI");
    }

    @Test
    void read_assertionAndRevocation_areAGrantAndAWithdrawal() {
        Read read = Read.consents(
                Samples.PREFIXES + """
                :a a splog:ConsentAssertion ; splog:dataSubject :ana ; splog:validityTime 1700000000 ; splog:logEntryContent %s .
                :r a splog:ConsentRevocation ; splog:dataSubject :ana ; splog:transactionTime 1700000001 ; splog:revoke :a .
                """.formatted(Samples.POLICY_TURTLE), "subjectPrefix", "http://example.org/");

        assertThat(read.refusals).isEmpty();
        assertThat(read.lines).containsExactly(2L, 3L);
        assertThat(read.versions)
                .extracting(version -> version.owner() + " " + version.grants())
                .containsExactly("ana true", "ana false");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            svp:simplePolicy :elsewhere # svp:simplePolicy: nothing is said here about "http://example.org/elsewhere"
            svp:simplePolicy POLICY ; licet:expire 1 # unknown property "licet:expire"; did you mean licet:expires?
            svp:simplePolicy [ spl:hasData svd:Health ] # simplePolicies[0]: "processing" is missing
            svp:simplePolicy [ spl:hasData _:x ] . _:x owl:unionOf ( _:x ) # owl:unionOf: the expression contains itself
            svp:simplePolicy [ spl:hasData [ owl:unionOf _:l ] ] . _:l rdf:first :a ; rdf:rest _:l # the record contains itself
            splog:dataSubject user:bob ; svp:simplePolicy POLICY # userID: is both "ana" and "bob"
            rdfs:label "lost its policies" # it has no policy
            svp:simplePolicy # not valid Turtle
            """)
    void read_doubtfulConsent_isRefused(String rest, String message) {
        Read read = Read.consents(Samples.PREFIXES + ":v a svp:Consent ; spl:hasDataSubject user:ana ; "
                + rest.replace("POLICY", Samples.POLICY_TURTLE) + " .");

        assertThat(read.versions).isEmpty();
        assertThat(read.refusals).singleElement().asString().startsWith("2: " + message);
    }

    @Test
    void read_keyThatTheContextLacks_isNotDropped() {
        String consent =
                "{\"@context\": %s, \"@type\": \"svp:Consent\", \"spl:hasDataSubject\": \"ana\", \"dct:created\": 1700000000, \"policies\": 1}";

        assertThat(Read.consents(consent.formatted(Samples.CONTEXT)).refusals)
                .containsExactly("1: unknown property \"undefined:policies\"");
        assertThat(Read.consents(consent.formatted(Samples.CONTEXT).replace("policies", "@nested")).refusals)
                .singleElement()
                .asString()
                .startsWith("1: not valid JSON-LD: \"@nested\" is not a keyword");
    }

    @Test
    void read_recordsOfAnotherKind_areRefused() {
        assertThat(Read.consents(Samples.EVENT_TURTLE).refusals).containsExactly("2: this is an event, not a consent");
        assertThat(Read.events(Samples.CONSENT_TURTLE).refusals).containsExactly("2: this is a consent, not an event");
        assertThat(Read.events(Samples.PREFIXES + ":a :b :c .").refusals)
                .singleElement()
                .asString()
                .startsWith("1: nothing here is");
    }

    @Test
    void read_statementBeyondTheWindow_isReported() {
        String filler = IntStream.range(0, GraphWindow.REACH + 1)
                .mapToObj(i -> ":n" + i + " :p 1 . ")
                .collect(Collectors.joining());

        assertThat(Read.consents(Samples.CONSENT_TURTLE + filler + ":v licet:consentID 1 .").refusals)
                .singleElement()
                .asString()
                .startsWith("5: \"http://example.org/v\" was read before this statement about it came");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[ :p ", "( ", "\"\"^^", "<< "})
    void read_deepTurtle_isRefused(String opening) {
        assertThat(Read.events(Samples.PREFIXES + ":a :b " + opening.repeat(100_000)).refusals)
                .singleElement()
                .asString()
                .containsAnyOf("nested deeper than the limit", "RDF-star");
    }

    @Test
    void read_referenceToAUrlOrAFile_opensNeither(@TempDir Path folder) throws IOException {
        String context = "{\"@context\": " + Samples.CONTEXT + "}";
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.sendResponseHeaders(404, -1);
            exchange.close();
        });
        server.start();
        try {
            URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/context");
            for (URI place : List.of(
                    url,
                    Files.writeString(folder.resolve("context.jsonld"), context).toUri())) {
                for (String form : List.of(
                        "\"%s\"",
                        "[{}, \"%s\"]",
                        "{\"@version\": 1.1, \"@import\": \"%s\"}",
                        "{\"@version\": 1.1, \"p\": {\"@id\": \"urn:p\", \"@context\": \"%s\"}}")) {
                    Read read = Read.events(Samples.EVENT_JSON_LD.replace(Samples.CONTEXT, form.formatted(place)));
                    assertThat(read.events).isEmpty();
                    assertThat(read.refusals).singleElement().asString().contains("Licet fetches no @context");
                }
                for (String owl : List.of(
                        "Ontology(<urn:o> Import(<%s>))",
                        "<urn:o> a <http://www.w3.org/2002/07/owl#Ontology> ; <http://www.w3.org/2002/07/owl#imports> <%s> .",
                        "{\"@context\": \"%s\", \"@type\": \"owl:Class\"}",
                        "<?xml version=\"1.0\"?><!DOCTYPE Ontology SYSTEM \"%1$s\" [<!ENTITY e SYSTEM \"%1$s\">]>"
                                + "<Ontology xmlns=\"http://www.w3.org/2002/07/owl#\">&e;</Ontology>")) {
                    assertThat(Read.consents(owl.formatted(place), "subject", "ana").refusals)
                            .hasSize(1);
                }
            }
            assertThat(requests).hasValue(0);
            assertThatThrownBy(() -> url.toURL().openStream()).isInstanceOf(IOException.class);
            assertThat(requests).as("the server does count").hasValue(1);
        } finally {
            server.stop(0);
        }
    }
}
