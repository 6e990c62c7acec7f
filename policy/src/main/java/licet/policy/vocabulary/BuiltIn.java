package licet.policy.vocabulary;

import java.util.List;
import java.util.Set;
import licet.policy.ontology.OntologyDocument;
import org.semanticweb.owlapi.model.OWLEntity;

/** The vocabulary that every installation has. */
public final class BuiltIn {
    public static final OntologyDocument DOCUMENT =
            OntologyDocument.read(Spelling.builtInFile(), List.of(), iri -> iri);

    /** Its classes and properties, which other documents may use without declaring them. */
    public static final Set<OWLEntity> ENTITIES = Set.copyOf(DOCUMENT.declared());

    private BuiltIn() {}
}
