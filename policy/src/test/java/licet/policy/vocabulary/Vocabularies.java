package licet.policy.vocabulary;

import java.util.List;
import java.util.Map;
import org.semanticweb.owlapi.model.OWLOntology;

/** Vocabularies for tests. */
public final class Vocabularies {
    private Vocabularies() {}

    /** Just these axioms, without the built-in ones. */
    public static Vocabulary of(OWLOntology ontology) {
        return new Vocabulary(ontology, Map.of(), Map.of(), "test", List.of());
    }
}
