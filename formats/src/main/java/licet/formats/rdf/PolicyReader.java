package licet.formats.rdf;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import licet.policy.json.PolicyJson;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Limits;
import licet.policy.model.Policy;
import licet.policy.model.Refusal;
import licet.policy.model.Spl;
import licet.policy.model.Storage;
import licet.policy.model.Terms;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.XSD;
import org.jspecify.annotations.Nullable;

/** Reads the policies of one record from a graph that may be anybody's, cycles and all. */
final class PolicyReader {
    private static final List<IRI> STORAGE_DETAILS = List.of(
            RdfSchema.HAS_LOCATION,
            RdfSchema.HAS_DURATION,
            RdfSchema.DURATION_IN_DAYS,
            RdfSchema.MIN_DAYS,
            RdfSchema.MAX_DAYS);

    /** A term can take several nodes, and shared nodes can multiply out. */
    private static final int MAX_VISITS = 20 * Limits.TERMS;

    /** JSON nests to the limit, and so does the OWL text within it. */
    private static final int MAX_DEPTH = 2 * Limits.DEPTH;

    private final Function<Resource, Collection<Statement>> graph;
    private int visits;

    PolicyReader(Function<Resource, Collection<Statement>> graph) {
        this.graph = graph;
    }

    Policy policy(IRI property, Value node) {
        NodeDescription policy = described(property, node);
        Value also = policy.optional(RdfSchema.ALSO);
        Policy read = new Policy(
                Terms.of(attributes(policy), also == null ? null : expression(RdfSchema.ALSO, also, 0)),
                PolicyJson.basis("licet:legalBasis", policy.text(RdfSchema.LEGAL_BASIS)),
                PolicyJson.condition("licet:condition", policy.text(RdfSchema.CONDITION)),
                policy.text(RdfSchema.NOTES));
        policy.refuseRest();
        return read;
    }

    Map<Attribute, Expression> attributes(NodeDescription node) {
        Map<Attribute, Expression> values = new EnumMap<>(Attribute.class);
        for (Attribute attribute : Attribute.ALL) {
            IRI property = RdfSchema.property(attribute);
            List<Value> stated = node.all(property);
            if (!stated.isEmpty()) {
                values.put(attribute, attribute == Attribute.STORAGE ? storage(stated) : anyOf(property, stated));
            }
        }
        return values;
    }

    NodeDescription described(IRI property, Value node) {
        NodeDescription description = describe(NodeDescription.node(property, node));
        if (description.isEmpty()) {
            throw new Refusal(
                    RdfSchema.shorten(property),
                    "nothing is said here about " + (node.isIRI() ? Refusal.quote(node.stringValue()) : "its node"));
        }
        return description;
    }

    private Expression storage(List<Value> values) {
        List<Expression> parts = values.stream().map(this::storage).toList();
        return parts.size() == 1 ? parts.get(0) : Storage.anyOf(parts);
    }

    private Expression storage(Value value) {
        NodeDescription node = value instanceof Resource resource ? describe(resource) : new NodeDescription(List.of());
        Expression read;
        if (node.has(RdfSchema.VALUE)) {
            read = expression(RdfSchema.VALUE, node.one(RdfSchema.VALUE), 0);
        } else if (STORAGE_DETAILS.stream().anyMatch(node::has)) {
            List<Value> locations = node.all(RdfSchema.HAS_LOCATION);
            List<Value> durations = node.all(RdfSchema.HAS_DURATION);
            read = new Storage(
                            locations.isEmpty()
                                    ? new Expression.Term(Spl.ANY_LOCATION)
                                    : anyOf(RdfSchema.HAS_LOCATION, locations),
                            durations.isEmpty() ? null : anyOf(RdfSchema.HAS_DURATION, durations),
                            days(node))
                    .expression();
        } else {
            return Storage.at(expression(RdfSchema.property(Attribute.STORAGE), value, 0));
        }
        node.refuseRest();
        return read;
    }

    private static Expression.@Nullable Interval days(NodeDescription node) {
        IRI max = node.has(RdfSchema.MAX_DAYS) ? RdfSchema.MAX_DAYS : RdfSchema.DURATION_IN_DAYS;
        return node.has(max) || node.has(RdfSchema.MIN_DAYS)
                ? new Expression.Interval(
                        Spl.DURATION_IN_DAYS, node.integer(RdfSchema.MIN_DAYS, 1), node.integer(max, Long.MAX_VALUE))
                : null;
    }

    private Expression anyOf(IRI property, List<Value> values) {
        return Expression.anyOf(
                values.stream().map(value -> expression(property, value, 0)).toList());
    }

    private Expression expression(IRI property, Value value, int depth) {
        if (!isInner(value)) {
            count(1);
            return new Expression.Term(value.stringValue());
        }
        if (depth > MAX_DEPTH) {
            throw new Refusal(RdfSchema.shorten(property), "the expression contains itself, or is nested too deeply");
        }
        NodeDescription node = described(property, value);
        Expression read;
        if (node.has(OWL.INTERSECTIONOF)) {
            read = Expression.allOf(operands(node, OWL.INTERSECTIONOF, depth));
        } else if (node.has(OWL.UNIONOF)) {
            read = Expression.anyOf(operands(node, OWL.UNIONOF, depth));
        } else if (node.has(OWL.SOMEVALUESFROM)) {
            read = restriction(node.one(OWL.ONPROPERTY).stringValue(), node.one(OWL.SOMEVALUESFROM), depth);
        } else if (node.has(RdfSchema.OWL_TEXT)) {
            read = new Expression.Opaque(node.one(RdfSchema.OWL_TEXT).stringValue());
        } else {
            throw new Refusal(
                    RdfSchema.shorten(property),
                    "expected a term, or a node with owl:intersectionOf, owl:unionOf or owl:someValuesFrom");
        }
        node.refuseRest();
        return read;
    }

    private List<Expression> operands(NodeDescription node, IRI property, int depth) {
        return list(node, property).stream()
                .map(member -> expression(property, member, depth + 1))
                .toList();
    }

    private Expression restriction(String property, Value filler, int depth) {
        if (filler.equals(XSD.INTEGER)) {
            return new Expression.Interval(property, Long.MIN_VALUE, Long.MAX_VALUE);
        }
        NodeDescription range = isInner(filler) ? described(OWL.SOMEVALUESFROM, filler) : null;
        if (range == null || !range.has(OWL.ONDATATYPE)) {
            return new Expression.Some(property, expression(OWL.SOMEVALUESFROM, filler, depth + 1));
        }
        if (!range.one(OWL.ONDATATYPE).equals(XSD.INTEGER)) {
            throw new Refusal("owl:onDatatype", "only xsd:integer is read here");
        }
        long min = Long.MIN_VALUE;
        long max = Long.MAX_VALUE;
        for (Value member : list(range, OWL.WITHRESTRICTIONS)) {
            NodeDescription facet = described(OWL.WITHRESTRICTIONS, member);
            min = Math.max(min, facet.integer(RdfSchema.MIN_INCLUSIVE, min));
            max = Math.min(max, facet.integer(RdfSchema.MAX_INCLUSIVE, max));
            facet.refuseRest();
        }
        range.refuseRest();
        return new Expression.Interval(property, min, max);
    }

    private List<Value> list(NodeDescription node, IRI property) {
        List<Value> members = new ArrayList<>();
        for (Value rest = node.one(property); !rest.equals(RDF.NIL); ) {
            NodeDescription cell = described(property, rest);
            members.add(cell.one(RDF.FIRST));
            rest = cell.one(RDF.REST);
        }
        if (members.isEmpty()) {
            throw new Refusal(RdfSchema.shorten(property), "the list is empty");
        }
        return members;
    }

    private NodeDescription describe(Resource node) {
        Collection<Statement> statements = graph.apply(node);
        count(statements.size());
        return new NodeDescription(statements);
    }

    private void count(int more) {
        visits += more;
        if (visits > MAX_VISITS) {
            throw new Refusal("the record contains itself, or has more than the limit of " + Limits.TERMS + " terms");
        }
    }

    private static boolean isInner(Value value) {
        return value.isBNode() || (value.isIRI() && value.stringValue().startsWith(RdfSchema.POLICY_NODES));
    }
}
