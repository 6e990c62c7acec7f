package licet.policy.vocabulary;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.model.Refusal;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.reasoner.InferenceType;
import org.semanticweb.owlapi.reasoner.OWLReasoner;

/** Which class is under which, as HermiT classifies the vocabulary. Every class is under itself. */
public final class Hierarchy {
    private final Map<String, Set<String>> ancestors = new HashMap<>();
    private final Map<String, Set<String>> descendants = new HashMap<>();
    private final Map<String, Set<String>> children = new HashMap<>();
    private final Set<String> unsatisfiable = new TreeSet<>();

    Hierarchy(OWLOntology ontology) {
        OWLReasoner hermit = start(ontology);
        try {
            if (!hermit.isConsistent()) {
                throw new Refusal("the vocabulary contradicts itself, so every verdict would follow from it");
            }
            hermit.precomputeInferences(InferenceType.CLASS_HIERARCHY);
            ontology.classesInSignature().filter(named -> !named.isBuiltIn()).forEach(named -> add(named, hermit));
        } finally {
            hermit.dispose();
        }
    }

    private static OWLReasoner start(OWLOntology ontology) {
        try {
            return Hermit.over(ontology);
        } catch (RuntimeException e) {
            throw new Refusal(
                    "HermiT cannot reason with the vocabulary",
                    Objects.requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    private void add(OWLClass named, OWLReasoner hermit) {
        String iri = named.getIRI().toString();
        if (!hermit.isSatisfiable(named)) {
            unsatisfiable.add(iri);
            ancestors.put(iri, Set.of(iri));
            return;
        }
        Set<String> above = Stream.concat(hermit.equivalentClasses(named), hermit.superClasses(named, false))
                .filter(ancestor -> !ancestor.isBuiltIn())
                .map(ancestor -> ancestor.getIRI().toString())
                .collect(Collectors.toUnmodifiableSet());
        ancestors.put(iri, above);
        hermit.superClasses(named, true)
                .forEach(parent -> children.computeIfAbsent(parent.getIRI().toString(), key -> new HashSet<>())
                        .add(iri));
        above.forEach(ancestor ->
                descendants.computeIfAbsent(ancestor, key -> new HashSet<>()).add(iri));
    }

    public Set<String> classes() {
        return Collections.unmodifiableSet(ancestors.keySet());
    }

    public Set<String> ancestors(String iri) {
        Set<String> known = ancestors.get(iri);
        return known != null ? known : Set.of(iri);
    }

    /** The satisfiable classes under a class. */
    public Set<String> descendants(String iri) {
        Set<String> known = descendants.get(iri);
        return known != null ? Collections.unmodifiableSet(known) : Set.of(iri);
    }

    /** The satisfiable classes directly under a class. */
    public Set<String> children(String iri) {
        return Collections.unmodifiableSet(children.getOrDefault(iri, Set.of()));
    }

    public Set<String> unsatisfiable() {
        return Collections.unmodifiableSet(unsatisfiable);
    }
}
