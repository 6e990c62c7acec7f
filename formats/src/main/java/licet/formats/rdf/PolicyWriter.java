package licet.formats.rdf;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Policy;
import licet.policy.model.Storage;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.RDFS;
import org.eclipse.rdf4j.model.vocabulary.XSD;

/** Writes the triples of one policy. Its inner nodes are numbered under its own IRI, so they never change. */
final class PolicyWriter {
    private final IRI root;
    private final Consumer<Statement> out;
    private int nodes;

    PolicyWriter(IRI root, Consumer<Statement> out) {
        this.root = root;
        this.out = out;
    }

    void write(Policy policy) {
        for (Attribute attribute : Attribute.ALL) {
            Expression value = policy.terms().get(attribute);
            if (value != null && attribute == Attribute.STORAGE) {
                storage(value);
            } else if (value != null) {
                alternatives(root, RdfSchema.property(attribute), value);
            }
        }
        Expression also = policy.terms().also();
        if (also != null) {
            add(root, RdfSchema.ALSO, expression(also));
        }
        if (policy.legalBasis() != null) {
            add(
                    root,
                    RdfSchema.LEGAL_BASIS,
                    RdfSchema.VALUES.createLiteral(policy.legalBasis().key()));
        }
        if (policy.condition() != null) {
            add(
                    root,
                    RdfSchema.CONDITION,
                    RdfSchema.VALUES.createLiteral(policy.condition().key()));
        }
        if (policy.notes() != null) {
            add(root, RdfSchema.NOTES, RdfSchema.VALUES.createLiteral(policy.notes()));
        }
    }

    private void storage(Expression value) {
        IRI property = RdfSchema.property(Attribute.STORAGE);
        boolean splits = Storage.anyOf(value.alternatives()).equals(value);
        for (Expression part : splits ? value.alternatives() : List.of(value)) {
            Storage storage = Storage.of(part);
            if (storage != null && storage.duration() == null && storage.days() == null) {
                alternatives(root, property, storage.location());
                continue;
            }
            IRI node = fresh();
            add(root, property, node);
            if (storage == null) {
                add(node, RdfSchema.VALUE, expression(part));
            } else {
                details(node, storage);
            }
        }
    }

    private void details(IRI node, Storage storage) {
        alternatives(node, RdfSchema.HAS_LOCATION, storage.location());
        if (storage.duration() != null) {
            alternatives(node, RdfSchema.HAS_DURATION, storage.duration());
        }
        Expression.Interval days = storage.days();
        if (days != null && days.min() == 1 && days.max() != Long.MAX_VALUE) {
            add(node, RdfSchema.DURATION_IN_DAYS, integer(days.max()));
        } else if (days != null) {
            add(node, RdfSchema.MIN_DAYS, integer(days.min()));
            if (days.max() != Long.MAX_VALUE) {
                add(node, RdfSchema.MAX_DAYS, integer(days.max()));
            }
        }
    }

    private void alternatives(IRI node, IRI property, Expression value) {
        expressions(value.alternatives()).forEach(alternative -> add(node, property, alternative));
    }

    private Value expression(Expression value) {
        if (value instanceof Expression.Term term) {
            return Iris.term(term.name());
        }
        IRI node = fresh();
        if (value instanceof Expression.AllOf all) {
            add(node, OWL.INTERSECTIONOF, list(expressions(all.parts())));
            add(node, RDF.TYPE, OWL.CLASS);
        } else if (value instanceof Expression.AnyOf any) {
            add(node, OWL.UNIONOF, list(expressions(any.parts())));
            add(node, RDF.TYPE, OWL.CLASS);
        } else if (value instanceof Expression.Some some) {
            restriction(node, some.property(), expression(some.filler()));
        } else if (value instanceof Expression.Interval interval) {
            restriction(node, interval.property(), range(interval));
        } else {
            add(node, RdfSchema.OWL_TEXT, RdfSchema.VALUES.createLiteral(((Expression.Opaque) value).owl()));
        }
        return node;
    }

    private List<Value> expressions(List<Expression> parts) {
        List<Value> values = new ArrayList<>();
        parts.forEach(part -> values.add(expression(part)));
        return values;
    }

    private void restriction(IRI node, String property, Value filler) {
        add(node, RDF.TYPE, OWL.RESTRICTION);
        add(node, OWL.ONPROPERTY, Iris.term(property));
        add(node, OWL.SOMEVALUESFROM, filler);
    }

    private IRI range(Expression.Interval interval) {
        List<Value> facets = new ArrayList<>();
        if (interval.min() != Long.MIN_VALUE) {
            facets.add(facet(RdfSchema.MIN_INCLUSIVE, interval.min()));
        }
        if (interval.max() != Long.MAX_VALUE) {
            facets.add(facet(RdfSchema.MAX_INCLUSIVE, interval.max()));
        }
        if (facets.isEmpty()) {
            return XSD.INTEGER;
        }
        IRI node = fresh();
        add(node, OWL.WITHRESTRICTIONS, list(facets));
        add(node, RDF.TYPE, RDFS.DATATYPE);
        add(node, OWL.ONDATATYPE, XSD.INTEGER);
        return node;
    }

    private IRI facet(IRI facet, long end) {
        IRI node = fresh();
        add(node, facet, integer(end));
        return node;
    }

    private IRI list(List<Value> members) {
        IRI rest = RDF.NIL;
        for (int i = members.size() - 1; i >= 0; i--) {
            IRI cell = fresh();
            add(cell, RDF.FIRST, members.get(i));
            add(cell, RDF.REST, rest);
            rest = cell;
        }
        return rest;
    }

    private IRI fresh() {
        nodes++;
        return RdfSchema.VALUES.createIRI(root + ":" + nodes);
    }

    private void add(IRI node, IRI property, Value value) {
        out.accept(RdfSchema.VALUES.createStatement(node, property, value));
    }

    private static Value integer(long number) {
        return RdfSchema.VALUES.createLiteral(BigInteger.valueOf(number));
    }
}
