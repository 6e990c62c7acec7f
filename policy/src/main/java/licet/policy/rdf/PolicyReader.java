package licet.policy.rdf;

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
            Schema.HAS_LOCATION, Schema.HAS_DURATION, Schema.DURATION_IN_DAYS, Schema.MIN_DAYS, Schema.MAX_DAYS);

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
        Description policy = described(property, node);
        Value also = policy.optional(Schema.ALSO);
        Policy read = new Policy(
                Terms.of(attributes(policy), also == null ? null : expression(Schema.ALSO, also, 0)),
                PolicyJson.basis("licet:legalBasis", policy.text(Schema.LEGAL_BASIS)),
                PolicyJson.condition("licet:condition", policy.text(Schema.CONDITION)),
                policy.text(Schema.NOTES));
        policy.refuseRest();
        return read;
    }

    Map<Attribute, Expression> attributes(Description node) {
        Map<Attribute, Expression> values = new EnumMap<>(Attribute.class);
        for (Attribute attribute : Attribute.ALL) {
            IRI property = Schema.property(attribute);
            List<Value> stated = node.all(property);
            if (!stated.isEmpty()) {
                values.put(attribute, attribute == Attribute.STORAGE ? storage(stated) : anyOf(property, stated));
            }
        }
        return values;
    }

    Description described(IRI property, Value node) {
        Description description = describe(Description.node(property, node));
        if (description.isEmpty()) {
            throw new Refusal(
                    Schema.shorten(property),
                    "nothing is said here about " + (node.isIRI() ? Refusal.quote(node.stringValue()) : "its node"));
        }
        return description;
    }

    private Expression storage(List<Value> values) {
        List<Expression> parts = values.stream().map(this::storage).toList();
        return parts.size() == 1 ? parts.get(0) : Storage.anyOf(parts);
    }

    private Expression storage(Value value) {
        Description node = value instanceof Resource resource ? describe(resource) : new Description(List.of());
        Expression read;
        if (node.has(Schema.VALUE)) {
            read = expression(Schema.VALUE, node.one(Schema.VALUE), 0);
        } else if (STORAGE_DETAILS.stream().anyMatch(node::has)) {
            List<Value> locations = node.all(Schema.HAS_LOCATION);
            List<Value> durations = node.all(Schema.HAS_DURATION);
            read = new Storage(
                            locations.isEmpty()
                                    ? new Expression.Term(Spl.ANY_LOCATION)
                                    : anyOf(Schema.HAS_LOCATION, locations),
                            durations.isEmpty() ? null : anyOf(Schema.HAS_DURATION, durations),
                            days(node))
                    .expression();
        } else {
            return Storage.at(expression(Schema.property(Attribute.STORAGE), value, 0));
        }
        node.refuseRest();
        return read;
    }

    private static Expression.@Nullable Interval days(Description node) {
        IRI max = node.has(Schema.MAX_DAYS) ? Schema.MAX_DAYS : Schema.DURATION_IN_DAYS;
        return node.has(max) || node.has(Schema.MIN_DAYS)
                ? new Expression.Interval(
                        Spl.DURATION_IN_DAYS, node.integer(Schema.MIN_DAYS, 1), node.integer(max, Long.MAX_VALUE))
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
            throw new Refusal(Schema.shorten(property), "the expression contains itself, or is nested too deeply");
        }
        Description node = described(property, value);
        Expression read;
        if (node.has(OWL.INTERSECTIONOF)) {
            read = Expression.allOf(operands(node, OWL.INTERSECTIONOF, depth));
        } else if (node.has(OWL.UNIONOF)) {
            read = Expression.anyOf(operands(node, OWL.UNIONOF, depth));
        } else if (node.has(OWL.SOMEVALUESFROM)) {
            read = restriction(node.one(OWL.ONPROPERTY).stringValue(), node.one(OWL.SOMEVALUESFROM), depth);
        } else if (node.has(Schema.OWL_TEXT)) {
            read = new Expression.Opaque(node.one(Schema.OWL_TEXT).stringValue());
        } else {
            throw new Refusal(
                    Schema.shorten(property),
                    "expected a term, or a node with owl:intersectionOf, owl:unionOf or owl:someValuesFrom");
        }
        node.refuseRest();
        return read;
    }

    private List<Expression> operands(Description node, IRI property, int depth) {
        return list(node, property).stream()
                .map(member -> expression(property, member, depth + 1))
                .toList();
    }

    private Expression restriction(String property, Value filler, int depth) {
        if (filler.equals(XSD.INTEGER)) {
            return new Expression.Interval(property, Long.MIN_VALUE, Long.MAX_VALUE);
        }
        Description range = isInner(filler) ? described(OWL.SOMEVALUESFROM, filler) : null;
        if (range == null || !range.has(OWL.ONDATATYPE)) {
            return new Expression.Some(property, expression(OWL.SOMEVALUESFROM, filler, depth + 1));
        }
        if (!range.one(OWL.ONDATATYPE).equals(XSD.INTEGER)) {
            throw new Refusal("owl:onDatatype", "only xsd:integer is read here");
        }
        long min = Long.MIN_VALUE;
        long max = Long.MAX_VALUE;
        for (Value member : list(range, OWL.WITHRESTRICTIONS)) {
            Description facet = described(OWL.WITHRESTRICTIONS, member);
            min = Math.max(min, facet.integer(Schema.MIN_INCLUSIVE, min));
            max = Math.min(max, facet.integer(Schema.MAX_INCLUSIVE, max));
            facet.refuseRest();
        }
        range.refuseRest();
        return new Expression.Interval(property, min, max);
    }

    private List<Value> list(Description node, IRI property) {
        List<Value> members = new ArrayList<>();
        for (Value rest = node.one(property); !rest.equals(RDF.NIL); ) {
            Description cell = described(property, rest);
            members.add(cell.one(RDF.FIRST));
            rest = cell.one(RDF.REST);
        }
        if (members.isEmpty()) {
            throw new Refusal(Schema.shorten(property), "the list is empty");
        }
        return members;
    }

    private Description describe(Resource node) {
        Collection<Statement> statements = graph.apply(node);
        count(statements.size());
        return new Description(statements);
    }

    private void count(int more) {
        visits += more;
        if (visits > MAX_VISITS) {
            throw new Refusal("the record contains itself, or has more than the limit of " + Limits.TERMS + " terms");
        }
    }

    private static boolean isInner(Value value) {
        return value.isBNode() || (value.isIRI() && value.stringValue().startsWith(Schema.POLICY_NODES));
    }
}
