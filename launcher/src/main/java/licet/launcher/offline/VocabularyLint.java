package licet.launcher.offline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import licet.policy.compiled.PolicyCompiler;
import licet.policy.vocabulary.Hierarchy;
import licet.policy.vocabulary.Vocabulary;
import org.semanticweb.owlapi.util.SimpleRenderer;

/** Finds what is likely to be a mistake in a vocabulary, or to slow its checks down. */
final class VocabularyLint {
    /** Shorter names, and those with digits, are often codes that differ by one character on purpose. */
    private static final Pattern WORD = Pattern.compile("\\p{L}{8,}");

    private static final Pattern SLIPS = Pattern.compile("^https?://(?:www\\.)?|[#/=_]");

    private final Vocabulary vocabulary;
    private final Hierarchy hierarchy;

    VocabularyLint(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        hierarchy = vocabulary.hierarchy();
    }

    /** One line each: the kind of finding, a tab, and what it concerns. */
    List<String> findings() {
        List<String> lines = new ArrayList<>();
        hierarchy.unsatisfiable().forEach(iri -> lines.add("unsatisfiable\t" + vocabulary.shortName(iri)));
        underNoAttribute().forEach(iri -> lines.add("no-attribute\t" + vocabulary.shortName(iri)));
        nearDuplicates().forEach(pair -> lines.add("near-duplicate\t" + pair));
        SimpleRenderer renderer = new SimpleRenderer();
        renderer.setShortFormProvider(
                entity -> vocabulary.shortName(entity.getIRI().toString()));
        new PolicyCompiler(vocabulary)
                .axiomsBeyondFastPath()
                .forEach(axiom -> lines.add("needs-hermit\t" + renderer.render(axiom)));
        return lines;
    }

    /** The classes that are neither under nor above the range of any property. */
    private Set<String> underNoAttribute() {
        Set<String> stray = new TreeSet<>(hierarchy.classes());
        stray.removeAll(hierarchy.unsatisfiable());
        vocabulary.ontology().objectPropertiesInSignature().forEach(property -> {
            String range = vocabulary.range(property.getIRI().toString());
            stray.removeAll(hierarchy.descendants(range));
            stray.removeAll(hierarchy.ancestors(range));
        });
        return stray;
    }

    /** IRIs that differ only in scheme, case or separators, and words of one namespace that differ by one letter. */
    private Set<String> nearDuplicates() {
        Map<String, List<String>> alike = new HashMap<>();
        vocabulary
                .ontology()
                .signature()
                .map(entity -> entity.getIRI().toString())
                .distinct()
                .forEach(iri -> {
                    Set<String> keys = new HashSet<>(List.of(plain(iri)));
                    String name = Vocabulary.localName(iri);
                    if (WORD.matcher(name).matches()) {
                        for (int i = iri.length() - name.length(); i < iri.length(); i++) {
                            keys.add(plain(iri.substring(0, i) + iri.substring(i + 1)));
                        }
                    }
                    keys.forEach(key -> alike.computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(iri));
                });
        Set<String> pairs = new TreeSet<>();
        for (List<String> group : alike.values()) {
            for (String one : group) {
                group.stream()
                        .filter(other -> one.compareTo(other) < 0 && !equivalent(one, other))
                        .forEach(other -> pairs.add(vocabulary.shortName(one) + "\t" + vocabulary.shortName(other)));
            }
        }
        return pairs;
    }

    private boolean equivalent(String one, String other) {
        return hierarchy.ancestors(one).contains(other)
                && hierarchy.ancestors(other).contains(one);
    }

    private static String plain(String iri) {
        return SLIPS.matcher(iri).replaceAll("").replace("-", "").toLowerCase(Locale.ROOT);
    }
}
