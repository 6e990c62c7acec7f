package licet.policy.vocabulary;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.TurtleDocumentFormat;
import org.semanticweb.owlapi.io.StreamDocumentSource;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyCreationException;

/** Reads the built-in vocabulary. */
final class VocabularyLoader {
    private VocabularyLoader() {}

    static Vocabulary load(List<Path> paths) {
        try {
            byte[] file = Spelling.builtInFile();
            OWLOntology ontology = OWLManager.createOWLOntologyManager()
                    .loadOntologyFromOntologyDocument(new StreamDocumentSource(
                            new ByteArrayInputStream(file),
                            IRI.create("urn:licet:vocabulary"),
                            new TurtleDocumentFormat(),
                            null));
            String version = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(file), 0, 8);
            return new Vocabulary(ontology, Spelling.prefixes(), version, List.of());
        } catch (OWLOntologyCreationException | NoSuchAlgorithmException e) {
            throw new IllegalStateException("The built-in vocabulary cannot be read", e);
        }
    }
}
