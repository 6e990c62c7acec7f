package licet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import licet.formats.input.InputOptions.Content;
import licet.policy.model.Expression;
import licet.policy.model.Version;
import licet.policy.owl.OwlExpressions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.ManchesterSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.OWLXMLDocumentFormat;
import org.semanticweb.owlapi.formats.RDFJsonLDDocumentFormat;
import org.semanticweb.owlapi.formats.RDFXMLDocumentFormat;
import org.semanticweb.owlapi.formats.TurtleDocumentFormat;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLDocumentFormat;
import org.semanticweb.owlapi.model.OWLOntology;

class OwlRecordTest {
    private static final Version TWO_POLICIES = Read.consents("""
            {"timestamp": 1700000000, "userID": "ana", "consentID": "app", "simplePolicies": [
              {"data": "health", "processing": "analyse", "purpose": "news", "recipient": "ours", "storage": "eu"},
              {"data": "online", "processing": "collect", "purpose": ["news", "marketing"], "recipient": "ours",
               "storage": {"location": "eu", "days": 30}}]}
            """).versions.get(0);

    static Stream<OWLDocumentFormat> syntaxes() {
        return Stream.of(
                new FunctionalSyntaxDocumentFormat(),
                new ManchesterSyntaxDocumentFormat(),
                new OWLXMLDocumentFormat(),
                new RDFXMLDocumentFormat(),
                new TurtleDocumentFormat(),
                new RDFJsonLDDocumentFormat());
    }

    @ParameterizedTest
    @MethodSource("syntaxes")
    void read_policyDocument_givesAPolicyForEachAlternative(OWLDocumentFormat syntax) throws Exception {
        Expression union = Expression.anyOf(TWO_POLICIES.policies().stream()
                .map(policy -> policy.terms().expression())
                .toList());
        OWLOntology ontology =
                OWLManager.createOWLOntologyManager().createOntology(IRI.create("http://example.org/policies"));
        ontology.add(OwlExpressions.FACTORY.getOWLEquivalentClassesAxiom(
                OwlExpressions.FACTORY.getOWLClass("http://example.org/policy"), OwlExpressions.toOwl(union)));
        ByteArrayOutputStream saved = new ByteArrayOutputStream();
        ontology.saveOntology(syntax, saved);
        String document = saved.toString(UTF_8);

        assertThat(Read.of(
                                Content.CONSENTS,
                                document.getBytes(StandardCharsets.UTF_16),
                                "subject",
                                "ana",
                                "consentID",
                                "app",
                                "timestamp",
                                "1700000000")
                        .identities())
                .containsExactly(TWO_POLICIES.identity());
        assertThat(Read.of(Content.APPLICATIONS, saved.toByteArray(), "application", "coach").versions)
                .singleElement()
                .matches(version ->
                        version.owner().equals("coach") && version.receipt().timesVersion());
        assertThat(Read.consents(document).refusals).containsExactly("1: \"userID\" is missing");
        assertThat(Read.events(document).refusals).singleElement().asString().endsWith("but not an event");
    }
}
