package licet.formats.rdf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import licet.policy.json.Arrival;
import licet.policy.json.Json;
import licet.policy.json.RandomVersions;
import licet.policy.json.VersionJson;
import licet.policy.model.Version;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Model;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.impl.LinkedHashModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VersionGraphTest {
    private final VersionGraph graph = new VersionGraph("http://example.org/people/");

    @ParameterizedTest
    @EnumSource
    void read_givesWhatWasWritten(Version.Kind kind) {
        RandomVersions random = new RandomVersions(1);
        Model model = new LinkedHashModel();
        Set<IRI> shared = new HashSet<>();
        for (int i = 0; i < 500; i++) {
            Version version = random.next(kind);
            if (model.contains(graph.node(version), null, null)) {
                continue;
            }
            graph.write(version, shared::add, model::add);
            assertThat(graph.read(graph.node(version), node -> model.filter(node, null, null)))
                    .isEqualTo(version);
            assertThat(model.contains(
                            graph.owner(kind, version.owner()), VersionGraph.HAS_VERSION, graph.node(version)))
                    .isTrue();
        }
        assertThat(model)
                .noneMatch(triple ->
                        triple.getSubject().isBNode() || triple.getObject().isBNode());
    }

    @Test
    void write_policyThatIsNotNeeded_takesOneTriple() {
        Version version = VersionJson.read(
                Version.Kind.CONSENT, Json.parse("""
                        {"timestamp": 1700000000000, "userID": "a b", "simplePolicies": [{"data": ["health", "location"],
                         "processing": "analyze", "purpose": "news", "recipient": "ours", "storage": "eu"}]}"""), Arrival.of(1_700_000_000_000L, "test"), warning -> {});
        List<Statement> without = new ArrayList<>();
        List<Statement> with = new ArrayList<>();
        graph.write(version, node -> false, without::add);
        graph.write(version, node -> true, with::add);

        assertThat(without).hasSize(7);
        assertThat(without.get(0).getSubject()).hasToString("http://example.org/people/a%20b");
        assertThat(with.subList(7, with.size()))
                .extracting(triple ->
                        RdfSchema.shorten(triple.getPredicate()) + " " + RdfSchema.shorten((IRI) triple.getObject()))
                .containsExactly(
                        "spl:hasData svd:Health",
                        "spl:hasData svd:Location",
                        "spl:hasProcessing svpr:Analyse",
                        "spl:hasPurpose svpu:News",
                        "spl:hasRecipient svr:Ours",
                        "spl:hasStorage svl:EU");
    }
}
