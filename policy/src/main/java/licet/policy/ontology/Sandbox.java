package licet.policy.ontology;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.semanticweb.owlapi.io.OWLOntologyDocumentSource;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLDataFactory;
import org.semanticweb.owlapi.model.OWLEntity;
import org.semanticweb.owlapi.model.OWLImportsDeclaration;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyCreationException;
import org.semanticweb.owlapi.model.OWLOntologyID;
import org.semanticweb.owlapi.model.OWLOntologyLoaderConfiguration;
import uk.ac.manchester.cs.owl.owlapi.OWLDataFactoryImpl;
import uk.ac.manchester.cs.owl.owlapi.OWLOntologyFactoryImpl;
import uk.ac.manchester.cs.owl.owlapi.OWLOntologyManagerImpl;
import uk.ac.manchester.cs.owl.owlapi.concurrent.NoOpReadWriteLock;
import uk.ac.manchester.cs.owl.owlapi.concurrent.NonConcurrentOWLOntologyBuilder;

/** An ontology manager that can load nothing. To a parser, every import holds just the declarations that it was given. */
public final class Sandbox extends OWLOntologyManagerImpl {
    public static final OWLDataFactory FACTORY = new OWLDataFactoryImpl();

    private final Collection<OWLEntity> known;
    private @Nullable OWLOntology imported;

    private Sandbox(Collection<OWLEntity> known) {
        super(FACTORY, new NoOpReadWriteLock());
        this.known = known;
        getOntologyFactories().add(new OWLOntologyFactoryImpl(new NonConcurrentOWLOntologyBuilder()) {
            @Override
            public boolean canAttemptLoading(OWLOntologyDocumentSource source) {
                return false;
            }
        });
    }

    /** An empty ontology for a parser to fill, on one thread. */
    public static OWLOntology ontology(Collection<OWLEntity> known) {
        return new Sandbox(known).empty(new OWLOntologyID());
    }

    @Override
    public void makeLoadImportRequest(OWLImportsDeclaration declaration, OWLOntologyLoaderConfiguration configuration) {
        if (imported == null) {
            // The RDF parser would dissolve an import that has no name.
            imported = empty(new OWLOntologyID(IRI.create("urn:licet:imported")));
            imported.addAxioms(known.stream().map(FACTORY::getOWLDeclarationAxiom));
        }
    }

    @Override
    public @Nullable OWLOntology getImportedOntology(OWLImportsDeclaration declaration) {
        return imported;
    }

    private OWLOntology empty(OWLOntologyID id) {
        try {
            return createOntology(id);
        } catch (OWLOntologyCreationException e) {
            throw new IllegalStateException("An ontology takes the name that is kept for imports", e);
        }
    }
}
