package licet.policy.vocabulary;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import licet.policy.model.Expression.Term;
import org.eclipse.rdf4j.model.Model;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.util.Models;
import org.eclipse.rdf4j.model.util.Values;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.RDFS;
import org.eclipse.rdf4j.rio.RDFFormat;
import org.eclipse.rdf4j.rio.Rio;

/**
 * The canonical spelling of terms. It draws on the built-in vocabulary alone, so that a record's identity does not
 * depend on the files that an installation loads. A name that only those files explain stays as written, and {@link
 * Vocabulary#resolve} gives it its meaning at each check.
 */
public final class Spelling {
    private static final Pattern DPV_OWL = Pattern.compile("^(https://w3id\\.org/dpv(?:/[^#]*)?)/owl#");
    private static final Map<String, String> PREFIXES = new TreeMap<>(Map.of(
            "dpv", "https://w3id.org/dpv#",
            "pd", "https://w3id.org/dpv/pd#",
            "loc", "https://w3id.org/dpv/loc#",
            "eu-gdpr", "https://w3id.org/dpv/legal/eu/gdpr#"));
    private static final Map<String, String> ALIASES = new HashMap<>();

    /** By the property that ranges over them, the terms under their lower-case local names. */
    private static final Map<String, Map<String, Term>> BARE_NAMES = new HashMap<>();

    /** Full and prefixed spellings of the built-in terms, which nearly every record uses. */
    private static final Map<String, Term> KNOWN = new HashMap<>();

    private static final Map<String, String> SHORT_NAMES = new HashMap<>();

    static {
        Model model = builtIn();
        model.getNamespaces().forEach(namespace -> PREFIXES.put(namespace.getPrefix(), namespace.getName()));
        model.filter(null, Values.iri("urn:licet:schema#alias"), null)
                .forEach(alias -> ALIASES.put(
                        alias.getObject().stringValue(), alias.getSubject().stringValue()));
        for (Resource subject : model.filter(null, RDF.TYPE, OWL.CLASS).subjects()) {
            Term term = new Term(subject.stringValue());
            Resource top = subject;
            while (model.contains(top, RDFS.SUBCLASSOF, null)) {
                top = Models.getPropertyResource(model, top, RDFS.SUBCLASSOF).orElseThrow();
            }
            String property = Models.subject(model.filter(null, RDFS.RANGE, top))
                    .orElseThrow()
                    .stringValue();
            Stream<String> aliases =
                    ALIASES.keySet().stream().filter(alias -> term.name().equals(ALIASES.get(alias)));
            Stream.concat(Stream.of(term.name()), aliases).forEach(spelling -> {
                KNOWN.put(spelling, term);
                KNOWN.put(shorten(spelling), term);
                BARE_NAMES.computeIfAbsent(property, key -> new HashMap<>()).put(lowerCase(localName(spelling)), term);
            });
            SHORT_NAMES.put(term.name(), shorten(term.name()));
        }
    }

    private Spelling() {}

    /** The canonical form of a term written as a value of the property. */
    public static Term term(String property, String written) {
        Term known = KNOWN.get(written);
        if (known != null) {
            return known;
        }
        if (written.indexOf(':') >= 0) {
            return new Term(iri(written));
        }
        String bare = lowerCase(written);
        return BARE_NAMES.getOrDefault(property, Map.of()).getOrDefault(bare, new Term(bare));
    }

    /** Expands a built-in prefix, and replaces an alias, or an IRI of DPV's OWL files, by the usual IRI. */
    public static String iri(String written) {
        boolean bracketed = written.length() > 2 && written.startsWith("<") && written.endsWith(">");
        String iri = expand(bracketed ? written.substring(1, written.length() - 1) : written, PREFIXES);
        return DPV_OWL.matcher(ALIASES.getOrDefault(iri, iri)).replaceFirst("$1#");
    }

    /** The prefixed name, where a built-in prefix fits. */
    public static String shorten(String iri) {
        String known = SHORT_NAMES.get(iri);
        return known != null ? known : shorten(iri, PREFIXES);
    }

    /** The prefixes that every installation knows. */
    public static Map<String, String> prefixes() {
        return Collections.unmodifiableMap(PREFIXES);
    }

    static String shorten(String iri, Map<String, String> prefixes) {
        for (Map.Entry<String, String> prefix : prefixes.entrySet()) {
            if (iri.startsWith(prefix.getValue())
                    && iri.length() - prefix.getValue().length()
                            == localName(iri).length()) {
                return prefix.getKey() + ':' + localName(iri);
            }
        }
        return iri;
    }

    static String expand(String name, Map<String, String> prefixes) {
        int colon = name.indexOf(':');
        String namespace =
                colon < 0 || name.startsWith("//", colon + 1) ? null : prefixes.get(name.substring(0, colon));
        return namespace == null ? name : namespace + name.substring(colon + 1);
    }

    static String localName(String iri) {
        return iri.substring(Math.max(iri.lastIndexOf('#'), Math.max(iri.lastIndexOf('/'), iri.lastIndexOf(':'))) + 1);
    }

    static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    static byte[] builtInFile() {
        try (InputStream in = requireNonNull(Spelling.class.getResourceAsStream("built-in.ttl"))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Model builtIn() {
        try {
            return Rio.parse(new ByteArrayInputStream(builtInFile()), RDFFormat.TURTLE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
