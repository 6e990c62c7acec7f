package licet.transparency.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import licet.policy.json.Json;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Vocabulary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TermListTest {
    private static final String PURPOSES = "http://www.specialprivacy.eu/vocabs/purposes#";

    @Test
    void toJson_givesLabelsAndDirectParents(@TempDir Path folder) throws IOException {
        Path own = Files.writeString(folder.resolve("own.ttl"), """
                @prefix owl: <http://www.w3.org/2002/07/owl#> .
                @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
                @prefix svpu: <http://www.specialprivacy.eu/vocabs/purposes#> .
                @prefix fit: <https://fit.example/terms#> .
                fit:Coaching a owl:Class ; rdfs:subClassOf svpu:Health, svpu:Current ; rdfs:label "Coaching" .
                """);
        JsonNode terms = new TermList(Vocabulary.load(List.of(own))).toJson();

        assertThat(terms.get("purpose"))
                .contains(
                        term("https://fit.example/terms#Coaching", "fit:Coaching", "Coaching", PURPOSES + "Health"),
                        term(PURPOSES + "Health", "svpu:Health", "Health", PURPOSES + "Current"));
        assertThat(terms.get("storage").get(0)).isEqualTo(term(Spl.ANY_LOCATION, "spl:AnyLocation", "Anywhere"));
        assertThat(terms.get("data").findValuesAsText("name"))
                .contains("svd:Health")
                .doesNotContain("svpu:Health");
    }

    private static ObjectNode term(String iri, String name, String label, String... parents) {
        ObjectNode term = Json.object().put("iri", iri).put("name", name).put("label", label);
        Arrays.stream(parents).forEach(term.putArray("parents")::add);
        return term;
    }
}
