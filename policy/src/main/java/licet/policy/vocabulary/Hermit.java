package licet.policy.vocabulary;

import org.semanticweb.HermiT.Configuration;
import org.semanticweb.HermiT.ReasonerFactory;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.reasoner.OWLReasoner;

/** HermiT as Licet configures it, both to classify a vocabulary and to judge by it. */
public final class Hermit {
    private Hermit() {}

    /** A datatype outside OWL 2, such as {@code xsd:date}, is taken for a set of values about which nothing is known. */
    public static OWLReasoner over(OWLOntology ontology) {
        Configuration configuration = new Configuration();
        configuration.ignoreUnsupportedDatatypes = true;
        return new ReasonerFactory().createReasoner(ontology, configuration);
    }
}
