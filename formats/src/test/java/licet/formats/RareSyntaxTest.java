package licet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import licet.formats.input.InputOptions;
import licet.formats.input.RecordSink;
import licet.policy.json.PolicyJson;
import licet.policy.model.Expression;
import licet.policy.model.Refusal;
import licet.policy.owl.PolicyDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.BinaryRDFDocumentFormat;
import org.semanticweb.owlapi.io.StringDocumentSource;

/** The syntaxes that the OWL API reads besides those of the W3C. */
class RareSyntaxTest {
    private static final String FUNCTIONAL = """
            Ontology(Declaration(ObjectProperty(<spl:hasData>)) EquivalentClasses(<urn:example:p>
              ObjectSomeValuesFrom(<spl:hasData> ObjectUnionOf(<svd:Health> <svd:Location>))))
            """;
    private static final Expression EXPECTED = read(FUNCTIONAL);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(define-concept ex:p (some spl:hasData (or svd:Health svd:Location)))",
                "ex:p ≡ ∃ spl:hasData.(svd:Health ⊔ svd:Location)"
            })
    void read_krssOrDl_givesThePolicy(String document) {
        assertThat(read(document)).isEqualTo(EXPECTED);
        assertThat(PolicyDocument.looksLikeOwl(document)).isTrue();
    }

    @Test
    void read_dlWithoutPrefixes_isRefused() {
        assertThatThrownBy(() -> read("p ≡ ∃ hasData.Health"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("needs a prefix");
    }

    @Test
    void read_binaryRdf_givesThePolicy_andRefusesDamage() throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        OWLManager.createOWLOntologyManager()
                .loadOntologyFromOntologyDocument(new StringDocumentSource(FUNCTIONAL))
                .saveOntology(new BinaryRDFDocumentFormat(), out);
        byte[] document = out.toByteArray();
        List<Object> heard = new ArrayList<>();

        RecordReader.read(
                new ByteArrayInputStream(document),
                new InputOptions(InputOptions.Content.CONSENTS, null, Map.of()),
                new RecordSink() {
                    @Override
                    public void record(long line, JsonNode record) {
                        heard.add(PolicyJson.readTerms(record.at("/simplePolicies/0"))
                                .expression());
                    }

                    @Override
                    public void refused(long line, String reason) {
                        heard.add(reason);
                    }

                    @Override
                    public void warning(long line, String warning) {
                        heard.add(warning);
                    }
                });

        assertThat(heard).containsExactly(EXPECTED);
        for (int length = 4; length < document.length; length++) {
            byte[] cut = Arrays.copyOf(document, length);
            assertThatThrownBy(() -> PolicyDocument.read(cut)).isInstanceOf(Refusal.class);
        }
        byte[] greedy = {'B', 'R', 'D', 'F', 0, 0, 0, 2, -1, -1, -1, -1, 7};
        assertThatThrownBy(() -> PolicyDocument.read(greedy)).hasMessageContaining("damaged");
    }

    private static Expression read(String document) {
        return PolicyDocument.read(document.getBytes(UTF_8));
    }
}
