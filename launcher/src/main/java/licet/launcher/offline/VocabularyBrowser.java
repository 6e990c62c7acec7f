package licet.launcher.offline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.NearMiss;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.vocabulary.Hierarchy;
import licet.policy.vocabulary.Spelling;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;

/** Lists a vocabulary's classes for people to read. */
final class VocabularyBrowser {
    /** The properties whose values are terms. */
    private static final List<String> PROPERTIES = Stream.concat(
                    Attribute.ALL.stream().map(Attribute::property), Stream.of(Spl.HAS_LOCATION, Spl.HAS_DURATION))
            .toList();

    private final Vocabulary vocabulary;
    private final Hierarchy hierarchy;

    VocabularyBrowser(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        hierarchy = vocabulary.hierarchy();
    }

    /** One indented line a class. A class with two parents appears under both, and its own subclasses once. */
    List<String> tree(@Nullable String term, int depth) {
        List<String> lines = new ArrayList<>();
        Set<String> expanded = new HashSet<>();
        for (String root :
                term == null ? PROPERTIES.stream().map(vocabulary::range).toList() : classesNamed(term)) {
            branch(root, "", depth, expanded, lines);
        }
        return lines;
    }

    /** Name, attribute and label of each match; exact matches first. */
    List<String> search(List<String> words) {
        String phrase = String.join(" ", words);
        return hierarchy.classes().stream()
                .filter(iri -> {
                    String text = (vocabulary.shortName(iri) + " " + vocabulary.label(iri)).toLowerCase(Locale.ROOT);
                    return iri.equals(Spelling.iri(phrase))
                            || words.stream().allMatch(word -> text.contains(word.toLowerCase(Locale.ROOT)));
                })
                .sorted(Comparator.comparing(
                                (String iri) -> !Vocabulary.localName(iri).equalsIgnoreCase(phrase))
                        .thenComparing(vocabulary::shortName))
                .map(iri -> vocabulary.shortName(iri) + "\t" + attribute(iri) + "\t" + label(iri))
                .toList();
    }

    String hint(String written) {
        return NearMiss.hint(
                Vocabulary.localName(written),
                hierarchy.classes().stream().map(Vocabulary::localName).toList());
    }

    private List<String> classesNamed(String term) {
        String iri = vocabulary.resolve("", new Expression.Term(term)).name();
        List<String> found = hierarchy.classes().stream()
                .filter(named ->
                        named.equals(iri) || Vocabulary.localName(named).equalsIgnoreCase(term))
                .sorted()
                .toList();
        if (found.isEmpty()) {
            throw new Refusal(Refusal.quote(term) + " is not in the vocabulary" + hint(term));
        }
        return found;
    }

    private void branch(String iri, String indent, int depth, Set<String> expanded, List<String> lines) {
        Set<String> children = hierarchy.children(iri);
        boolean expand = depth > 0 && expanded.add(iri);
        lines.add(indent + vocabulary.shortName(iri) + "  " + label(iri)
                + (expand || children.isEmpty()
                        ? ""
                        : "  (+" + (hierarchy.descendants(iri).size() - 1) + ")"));
        if (expand) {
            children.stream()
                    .sorted(Comparator.comparing(vocabulary::shortName))
                    .forEach(child -> branch(child, indent + "  ", depth - 1, expanded, lines));
        }
    }

    private String label(String iri) {
        return vocabulary.label(iri).replaceAll("[\\s\\p{Cc}]+", " ");
    }

    private String attribute(String iri) {
        return PROPERTIES.stream()
                .filter(property -> hierarchy.ancestors(iri).contains(vocabulary.range(property)))
                .map(property -> vocabulary.label(property).toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse("-");
    }
}
