package licet.policy.ontology;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Model;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.XSD;

/**
 * Checks that the triples of each class expression form a finite tree with one reading. The OWL API would pick one of
 * two fillers, or pass over a broken list, and an intersection that loses a part permits more than was written.
 */
final class Shapes {
    /** A node may have one of these, once. */
    private static final Set<IRI> CONSTRUCTORS = Set.of(
            OWL.INTERSECTIONOF,
            OWL.UNIONOF,
            OWL.COMPLEMENTOF,
            OWL.ONEOF,
            OWL.SOMEVALUESFROM,
            OWL.ALLVALUESFROM,
            OWL.HASVALUE,
            OWL.HASSELF,
            OWL.CARDINALITY,
            OWL.MINCARDINALITY,
            OWL.MAXCARDINALITY,
            OWL.QUALIFIEDCARDINALITY,
            OWL.MINQUALIFIEDCARDINALITY,
            OWL.MAXQUALIFIEDCARDINALITY,
            OWL.WITHRESTRICTIONS,
            OWL.DATATYPECOMPLEMENTOF,
            RDF.FIRST);

    /** A node may have each of these once. */
    private static final Set<IRI> ARGUMENTS =
            Set.of(OWL.ONPROPERTY, OWL.ONCLASS, OWL.ONDATARANGE, OWL.ONDATATYPE, RDF.REST);

    private static final Set<IRI> TAKING_LISTS = Set.of(
            OWL.INTERSECTIONOF,
            OWL.UNIONOF,
            OWL.ONEOF,
            OWL.WITHRESTRICTIONS,
            OWL.MEMBERS,
            OWL.DISJOINTUNIONOF,
            OWL.PROPERTYCHAINAXIOM);

    private final Model model;

    /** A blank node may be used twice, but a chain of such nodes doubles the expression at each step. */
    private long allowance;

    private Shapes(Model model) {
        this.model = model;
        allowance = 10L * model.size() + 10L * Limits.TERMS;
    }

    static void check(Model model) {
        Shapes shapes = new Shapes(model);
        Set<Value> inner = new HashSet<>();
        for (Statement statement : model) {
            if (isStructural(statement.getPredicate()) && statement.getObject().isBNode()) {
                inner.add(statement.getObject());
            }
        }
        for (Statement statement : model) {
            if (!inner.contains(statement.getSubject()) && TAKING_LISTS.contains(statement.getPredicate())) {
                shapes.list(statement, 0);
            } else if (!inner.contains(statement.getSubject()) && isStructural(statement.getPredicate())) {
                shapes.node(statement.getObject(), 1);
            }
            // A cycle has no outermost node, but some axiom leads into it.
            if (!isStructural(statement.getPredicate())) {
                shapes.node(statement.getObject(), 0);
                if (!statement.getPredicate().equals(RDF.TYPE)) {
                    shapes.node(statement.getSubject(), 0);
                }
            }
        }
    }

    private static boolean isStructural(IRI predicate) {
        return CONSTRUCTORS.contains(predicate) || ARGUMENTS.contains(predicate) || TAKING_LISTS.contains(predicate);
    }

    private void node(Value value, int depth) {
        if (!(value instanceof Resource node) || !node.isBNode()) {
            return;
        }
        if (depth > Limits.DEPTH) {
            throw new Refusal(Nesting.tooDeep("").reason() + ", or an expression contains itself");
        }
        Map<String, IRI> seen = new HashMap<>();
        for (Statement statement : model.getStatements(node, null, null)) {
            IRI predicate = statement.getPredicate();
            boolean constructor =
                    CONSTRUCTORS.contains(predicate) || predicate.getNamespace().equals(XSD.NAMESPACE);
            spend();
            if (constructor || ARGUMENTS.contains(predicate)) {
                IRI other = seen.put(constructor ? "" : predicate.stringValue(), predicate);
                if (other != null) {
                    throw new Refusal("one blank node has both " + other.getLocalName() + " and "
                            + (other.equals(predicate) ? "a second " : "") + predicate.getLocalName()
                            + "; give each its own node");
                }
            }
            if (TAKING_LISTS.contains(predicate)) {
                list(statement, depth);
            } else if (isStructural(predicate) && !predicate.equals(RDF.REST)) {
                node(statement.getObject(), depth + 1);
            }
        }
    }

    private void list(Statement owner, int depth) {
        Set<Value> cells = new HashSet<>();
        for (Value cell = owner.getObject(); !cell.equals(RDF.NIL); cell = only(cell, RDF.REST, owner)) {
            if (!cells.add(cell)) {
                throw brokenList(owner);
            }
            spend();
            Value member = only(cell, RDF.FIRST, owner);
            if (member.isLiteral() && !owner.getPredicate().equals(OWL.ONEOF)) {
                throw brokenList(owner);
            }
            node(member, depth + 1);
        }
        if (cells.isEmpty()) {
            throw new Refusal("the list of an owl:" + owner.getPredicate().getLocalName() + " is empty");
        }
    }

    private Value only(Value cell, IRI predicate, Statement owner) {
        Set<Value> values = cell instanceof Resource resource
                ? model.filter(resource, predicate, null).objects()
                : Set.of();
        if (values.size() != 1) {
            throw brokenList(owner);
        }
        return values.iterator().next();
    }

    private void spend() {
        if (--allowance < 0) {
            throw new Refusal("blank nodes are shared so often that the expressions are too large to write out");
        }
    }

    private static Refusal brokenList(Statement owner) {
        return new Refusal("the list of an owl:" + owner.getPredicate().getLocalName() + " is malformed");
    }
}
