package licet.policy.vocabulary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Refusal;
import licet.policy.ontology.OntologyDocument;
import licet.policy.ontology.Sandbox;
import org.semanticweb.owlapi.model.OWLEntity;
import org.semanticweb.owlapi.model.OWLOntology;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a user's files to the built-in vocabulary. The outcome depends on their content alone. */
final class VocabularyLoader {
    private static final Logger LOG = LoggerFactory.getLogger(VocabularyLoader.class);

    private static final List<String> SPECIAL_PREFIXES = List.of("spl", "svd", "svpr", "svpu", "svr", "svl", "svdu");

    /** What may differ between two IRIs of one ontology. */
    private static final Pattern INESSENTIAL = Pattern.compile("^https?://|(?:/owl|(?<=usage-policy)/1\\.0)?[#/]?$");

    private VocabularyLoader() {}

    static Vocabulary load(List<Path> paths) {
        Map<String, Vocabulary.Source> sources = new TreeMap<>();
        Map<Path, byte[]> files = new TreeMap<>();
        VocabularyFiles.read(paths).forEach((path, content) -> {
            Vocabulary.Source source = new Vocabulary.Source(
                    path.getFileName().toString(), ByteBuffer.wrap(content).asReadOnlyBuffer());
            if (sources.putIfAbsent(sha256(content), source) == null) {
                files.put(path, content);
            }
        });
        Map<Path, OntologyDocument> documents = parse(files);
        requireImports(documents);

        OWLOntology ontology = Sandbox.ontology(List.of());
        Map<String, String> labels = new HashMap<>();
        ontology.addAxioms(BuiltIn.DOCUMENT.axioms());
        for (OntologyDocument document : documents.values()) {
            ontology.addAxioms(document.axioms());
            document.labels().forEach((iri, label) -> labels.merge(iri, label, (a, b) -> a.compareTo(b) <= 0 ? a : b));
        }
        labels.putAll(BuiltIn.DOCUMENT.labels());
        DpvTies.addTo(ontology);

        String version = sha256((sha256(Spelling.builtInFile()) + String.join("", sources.keySet())).getBytes(UTF_8));
        Vocabulary vocabulary = new Vocabulary(
                ontology,
                prefixes(documents.values()),
                labels,
                version.substring(0, 16),
                List.copyOf(sources.values()));
        if (!vocabulary.hierarchy().unsatisfiable().isEmpty()) {
            LOG.warn(
                    "The vocabulary has {} unsatisfiable classes; 'licet vocabulary lint' lists them",
                    vocabulary.hierarchy().unsatisfiable().size());
        }
        return vocabulary;
    }

    /** A file may lean on what others declare. One that imports, or fails, is read again for as long as more is learnt. */
    private static Map<Path, OntologyDocument> parse(Map<Path, byte[]> files) {
        Map<Path, OntologyDocument> documents = new TreeMap<>();
        Map<Path, String> errors = new TreeMap<>();
        Set<OWLEntity> known = new HashSet<>(BuiltIn.ENTITIES);
        Set<Path> pending = new TreeSet<>(files.keySet());
        do {
            errors.clear();
            for (Path path : List.copyOf(pending)) {
                try {
                    OntologyDocument document =
                            OntologyDocument.read(requireNonNull(files.get(path)), known, Spelling::iri);
                    documents.put(path, document);
                    if (document.imports().isEmpty()) {
                        pending.remove(path);
                    }
                } catch (Refusal e) {
                    errors.put(path, path + ": " + e.reason());
                }
            }
        } while (known.addAll(documents.values().stream()
                .flatMap(document -> document.declared().stream())
                .toList()));
        if (!errors.isEmpty()) {
            throw new Refusal(String.join("\n", errors.values()));
        }
        return documents;
    }

    private static void requireImports(Map<Path, OntologyDocument> documents) {
        Set<String> present = Stream.of(
                        BuiltIn.DOCUMENT.names().stream(),
                        SPECIAL_PREFIXES.stream().map(prefix -> Spelling.iri(prefix + ":")),
                        documents.values().stream().flatMap(document -> document.names().stream()))
                .flatMap(names -> names)
                .map(VocabularyLoader::essence)
                .collect(Collectors.toSet());
        List<String> errors = new ArrayList<>();
        documents.forEach(
                (path, document) -> document.imports().stream()
                        .filter(iri -> !present.contains(essence(iri))
                                && !essence(iri).startsWith("www.w3.org/2004/02/skos/core"))
                        .forEach(
                                iri -> errors.add(
                                        path + ": imports <" + iri
                                                + ">, which is not among the given files; Licet fetches nothing, so add that file with --vocabulary")));
        if (!errors.isEmpty()) {
            throw new Refusal(String.join("\n", errors));
        }
    }

    private static String essence(String ontologyIri) {
        return INESSENTIAL.matcher(ontologyIri).replaceAll("");
    }

    /** The built-in prefixes, and each other one on which the files agree. */
    private static Map<String, String> prefixes(Collection<OntologyDocument> documents) {
        Map<String, String> prefixes = new TreeMap<>();
        Set<String> unusable = new HashSet<>(List.of("", "urn"));
        for (OntologyDocument document : documents) {
            document.prefixes().forEach((prefix, written) -> {
                String namespace = Spelling.iri(written);
                String other = prefixes.put(prefix, namespace);
                if (other != null && !other.equals(namespace)) {
                    unusable.add(prefix);
                }
            });
        }
        prefixes.keySet().removeAll(unusable);
        prefixes.putAll(Spelling.prefixes());
        return prefixes;
    }

    private static String sha256(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
