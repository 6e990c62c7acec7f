package licet.policy.reference;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import licet.policy.reference.ModelRecords.Attribute;
import licet.policy.reference.ModelRecords.Member;
import licet.policy.reference.ModelRecords.Terms;
import org.semanticweb.HermiT.ReasonerFactory;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.TurtleDocumentFormat;
import org.semanticweb.owlapi.io.StreamDocumentSource;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLClassExpression;
import org.semanticweb.owlapi.model.OWLDataFactory;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyCreationException;
import org.semanticweb.owlapi.model.PrefixManager;
import org.semanticweb.owlapi.reasoner.InferenceType;
import org.semanticweb.owlapi.reasoner.OWLReasoner;

/** Puts the reference model's questions to HermiT, over the built-in vocabulary's file. It remembers no answer. */
final class Logic implements AutoCloseable {
    /** The namespace of the terms that the vocabulary lacks, which are written as full IRIs. */
    static final String UNKNOWN = "https://example.org/";

    private final OWLDataFactory owl = OWLManager.getOWLDataFactory();
    private final PrefixManager prefixes;
    private final Set<OWLClass> vocabulary;
    private final OWLReasoner hermit;

    Logic() throws IOException, OWLOntologyCreationException {
        OWLOntology ontology;
        try (InputStream file = Logic.class.getResourceAsStream("/licet/policy/vocabulary/built-in.ttl")) {
            ontology = OWLManager.createOWLOntologyManager()
                    .loadOntologyFromOntologyDocument(new StreamDocumentSource(
                            Objects.requireNonNull(file),
                            IRI.create("urn:built-in"),
                            new TurtleDocumentFormat(),
                            null));
        }
        prefixes = ontology.getNonnullFormat().asPrefixOWLDocumentFormat();
        vocabulary = ontology.classesInSignature().collect(Collectors.toSet());
        for (Attribute attribute : Attribute.values()) {
            for (String term : unknownTerms(attribute)) {
                ontology.add(owl.getOWLSubClassOfAxiom(named(term), named(attribute.top)));
            }
        }
        hermit = new ReasonerFactory().createReasoner(ontology);
        hermit.precomputeInferences(InferenceType.CLASS_HIERARCHY);
    }

    /** Each is a class of its own under its attribute's top class. */
    static List<String> unknownTerms(Attribute attribute) {
        return List.of(UNKNOWN + attribute + "1", UNKNOWN + attribute + "2");
    }

    String iri(String term) {
        return term.contains("://") ? term : prefixes.getIRI(term).toString();
    }

    /** Whether the union of the policies subsumes the union of the parts, none of which is contradictory. */
    boolean covers(List<Terms> policies, List<Terms> parts) {
        return !policies.isEmpty()
                && subsumes(
                        union(policies.stream().map(this::policy)),
                        union(parts.stream().map(this::policy)));
    }

    /** Whether a list subsumes another list of the same attribute. */
    boolean includes(List<Member> wide, List<Member> narrow) {
        boolean periods = Stream.concat(wide.stream(), narrow.stream()).anyMatch(Member::hasPeriod);
        Function<Member, OWLClassExpression> value = periods ? this::storage : this::intersection;
        return subsumes(union(wide.stream().map(value)), union(narrow.stream().map(value)));
    }

    boolean isUnder(Member member, String term) {
        return subsumes(named(term), intersection(member));
    }

    boolean isPossible(Attribute attribute, Member member) {
        return hermit.isSatisfiable(intersection(member)) && isUnder(member, attribute.top);
    }

    /** Whether one of the members, or a class of the vocabulary, lies under them all. */
    boolean shareAClass(Member... members) {
        List<String> terms =
                Stream.of(members).flatMap(member -> member.allOf().stream()).toList();
        Stream<Member> below = hermit.getSubClasses(named(terms.get(0)), false)
                .entities()
                .filter(vocabulary::contains)
                .map(candidate -> Member.of(candidate.toStringID()));
        return Stream.concat(Stream.of(members), below)
                .anyMatch(candidate -> terms.stream().allMatch(term -> isUnder(candidate, term)));
    }

    private boolean subsumes(OWLClassExpression wide, OWLClassExpression narrow) {
        return hermit.isEntailed(owl.getOWLSubClassOfAxiom(narrow, wide));
    }

    private OWLClassExpression policy(Terms terms) {
        return owl.getOWLObjectIntersectionOf(
                Stream.of(Attribute.values()).map(attribute -> restriction(attribute, terms.get(attribute))));
    }

    private OWLClassExpression restriction(Attribute attribute, List<Member> members) {
        return attribute == Attribute.STORAGE
                ? some("spl:hasStorage", union(members.stream().map(this::storage)))
                : some(attribute.property, union(members.stream().map(this::intersection)));
    }

    private OWLClassExpression storage(Member member) {
        List<OWLClassExpression> all = new ArrayList<>(List.of(some("spl:hasLocation", intersection(member))));
        if (member.duration() != null) {
            all.add(some("spl:hasDuration", named(member.duration())));
        }
        if (member.days() != null) {
            all.add(owl.getOWLDataSomeValuesFrom(
                    owl.getOWLDataProperty(iri("spl:durationInDays")),
                    owl.getOWLDatatypeMinMaxInclusiveRestriction(
                            member.days().min(), member.days().max())));
        }
        return all.size() == 1 ? all.get(0) : owl.getOWLObjectIntersectionOf(all);
    }

    private OWLClassExpression intersection(Member member) {
        List<OWLClass> all = member.allOf().stream().map(this::named).distinct().toList();
        return all.size() == 1 ? all.get(0) : owl.getOWLObjectIntersectionOf(all);
    }

    private OWLClassExpression union(Stream<OWLClassExpression> members) {
        List<OWLClassExpression> all = members.distinct().toList();
        return all.size() == 1 ? all.get(0) : owl.getOWLObjectUnionOf(all);
    }

    private OWLClassExpression some(String property, OWLClassExpression value) {
        return owl.getOWLObjectSomeValuesFrom(owl.getOWLObjectProperty(iri(property)), value);
    }

    private OWLClass named(String term) {
        return owl.getOWLClass(iri(term));
    }

    @Override
    public void close() {
        hermit.dispose();
    }
}
