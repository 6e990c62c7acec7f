package licet.policy.ontology;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Literal;
import org.eclipse.rdf4j.model.Model;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.impl.SimpleValueFactory;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.RDFS;
import org.eclipse.rdf4j.model.vocabulary.SKOS;
import org.eclipse.rdf4j.model.vocabulary.XSD;
import org.jspecify.annotations.Nullable;
import org.semanticweb.owlapi.formats.TurtleDocumentFormat;
import org.semanticweb.owlapi.io.RDFParserMetaData;
import org.semanticweb.owlapi.model.OWLEntity;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyLoaderConfiguration;
import org.semanticweb.owlapi.rio.RioOWLRDFConsumerAdapter;
import org.semanticweb.owlapi.util.AnonymousNodeCheckerImpl;

/**
 * Turns triples into axioms. RDFS classes and SKOS concepts become OWL classes. Authors, dates and whatever else is
 * said about a class as if it were an individual are left out: they bear on no verdict, and are most of a real file.
 */
final class RdfTranslation {
    private static final String OWL_API_ERRORS = "http://org.semanticweb.owlapi/error#";
    private static final Set<String> LOGICAL_NAMESPACES =
            Set.of(OWL.NAMESPACE, RDF.NAMESPACE, RDFS.NAMESPACE, XSD.NAMESPACE, "http://www.w3.org/2003/11/swrl#");
    private static final Set<Value> CLASS_TYPES = Set.of(OWL.CLASS, RDFS.CLASS, SKOS.CONCEPT);
    private static final Set<IRI> UPWARDS =
            Set.of(RDFS.SUBCLASSOF, SKOS.BROADER, SKOS.BROADER_TRANSITIVE, SKOS.BROAD_MATCH);
    private static final Set<IRI> DOWNWARDS = Set.of(SKOS.NARROWER, SKOS.NARROWER_TRANSITIVE, SKOS.NARROW_MATCH);
    private static final Set<IRI> REMARKS =
            Set.of(RDFS.COMMENT, RDFS.SEEALSO, RDFS.ISDEFINEDBY, OWL.VERSIONINFO, OWL.DEPRECATED);

    private final Model model;
    private final Collection<OWLEntity> known;
    private final Set<Value> classes = new LinkedHashSet<>();
    private final Set<String> properties = new HashSet<>();

    RdfTranslation(Model model, Collection<OWLEntity> known) {
        this.model = model;
        this.known = known;
        known.stream()
                .filter(entity -> entity.isOWLObjectProperty() || entity.isOWLDataProperty())
                .forEach(property -> properties.add(property.getIRI().toString()));
        model.forEach(this::learn);
        classes.removeIf(value ->
                !value.isIRI() || isReserved(value) || model.contains((Resource) value, RDF.TYPE, RDFS.DATATYPE));
    }

    void into(OWLOntology ontology) {
        TurtleDocumentFormat format = new TurtleDocumentFormat();
        RioOWLRDFConsumerAdapter consumer = new RioOWLRDFConsumerAdapter(
                ontology, new AnonymousNodeCheckerImpl(), new OWLOntologyLoaderConfiguration());
        consumer.setOntologyFormat(format);
        consumer.startRDF();
        for (OWLEntity entity : known) {
            if (entity.isOWLObjectProperty()) {
                consumer.addObjectProperty(entity.getIRI(), true);
            } else if (entity.isOWLDataProperty()) {
                consumer.addDataProperty(entity.getIRI(), true);
            }
        }
        classes.forEach(named -> consumer.handleStatement(triple((Resource) named, RDF.TYPE, OWL.CLASS)));
        for (Statement statement : model) {
            Statement logical = logical(statement);
            if (logical != null) {
                consumer.handleStatement(logical);
            }
        }
        consumer.endRDF();
        if (ontology.unsortedSignature()
                .anyMatch(entity -> entity.getIRI().toString().startsWith(OWL_API_ERRORS))) {
            throw new Refusal(
                    "a class expression is incomplete: a restriction needs owl:onProperty and a filler such as owl:someValuesFrom");
        }
        ((RDFParserMetaData) format.getOntologyLoaderMetaData().orElseThrow())
                .getUnparsedTriples()
                .filter(triple -> triple.getPredicate().getIRI().toString().startsWith(OWL.NAMESPACE)
                        || triple.getObject().toString().contains(OWL.FUNCTIONALPROPERTY.stringValue()))
                .findFirst()
                .ifPresent(triple -> {
                    throw new Refusal("the " + triple.getPredicate().getIRI().getShortForm() + " of "
                            + (triple.getSubject().isAnonymous()
                                    ? "a blank node"
                                    : triple.getSubject().getIRI())
                            + " is part of no OWL axiom; check its spelling, and declare the properties that it names");
                });
    }

    private void learn(Statement statement) {
        IRI predicate = statement.getPredicate();
        Value object = statement.getObject();
        if (UPWARDS.contains(predicate)
                || DOWNWARDS.contains(predicate)
                || predicate.equals(OWL.EQUIVALENTCLASS)
                || isTypedByDpv(statement)) {
            classes.add(statement.getSubject());
            classes.add(object);
        } else if (predicate.equals(RDF.TYPE) && CLASS_TYPES.contains(object)) {
            classes.add(statement.getSubject());
        } else if (predicate.equals(RDF.TYPE)
                && (object.equals(OWL.OBJECTPROPERTY) || object.equals(OWL.DATATYPEPROPERTY))) {
            properties.add(statement.getSubject().stringValue());
        }
    }

    /** The statement as OWL says it; null if it means nothing to a reasoner, and is no label. */
    private @Nullable Statement logical(Statement statement) {
        Resource subject = statement.getSubject();
        IRI predicate = statement.getPredicate();
        Value object = statement.getObject();
        if (UPWARDS.contains(predicate) || isTypedByDpv(statement)) {
            return object instanceof Resource && !isReserved(object)
                    ? triple(subject, RDFS.SUBCLASSOF, object)
                    : object.equals(OWL.NOTHING) ? statement : null;
        } else if (DOWNWARDS.contains(predicate)) {
            return object instanceof Resource narrower ? triple(narrower, RDFS.SUBCLASSOF, subject) : null;
        } else if (predicate.equals(SKOS.PREF_LABEL) || predicate.equals(RDFS.LABEL)) {
            return object instanceof Literal && subject.isIRI() ? triple(subject, RDFS.LABEL, object) : null;
        } else if (predicate.equals(RDF.TYPE)) {
            boolean individual = model.contains(subject, RDF.TYPE, OWL.NAMEDINDIVIDUAL)
                    || classes.contains(object)
                    || object.isBNode();
            return !classes.contains(subject) && (isReserved(object) || individual) ? statement : null;
        }
        boolean assertion = properties.contains(predicate.stringValue()) && !classes.contains(subject);
        return assertion || (isReserved(predicate) && !REMARKS.contains(predicate)) ? statement : null;
    }

    /** DPV's examples define a user's term as an instance of its category, and mean that it lies under it. */
    private static boolean isTypedByDpv(Statement statement) {
        return statement.getPredicate().equals(RDF.TYPE)
                && statement.getSubject().isIRI()
                && isDpv(statement.getObject())
                && !isDpv(statement.getSubject());
    }

    private static boolean isDpv(Value value) {
        return value.isIRI() && value.stringValue().matches("https://w3id\\.org/dpv[#/].*");
    }

    private static boolean isReserved(Value value) {
        return value instanceof IRI iri
                && (LOGICAL_NAMESPACES.contains(iri.getNamespace()) || iri.equals(SKOS.CONCEPT));
    }

    private static Statement triple(Resource subject, IRI predicate, Value object) {
        return SimpleValueFactory.getInstance().createStatement(subject, predicate, object);
    }
}
