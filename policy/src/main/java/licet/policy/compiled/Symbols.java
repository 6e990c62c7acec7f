package licet.policy.compiled;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import licet.policy.compiled.Requirement.And;
import licet.policy.compiled.Requirement.AtLeast;
import licet.policy.compiled.Requirement.Exists;
import licet.policy.compiled.Requirement.Not;
import licet.policy.compiled.Requirement.Or;
import licet.policy.model.Expression;
import licet.policy.owl.OwlExpressions;
import licet.policy.vocabulary.Hierarchy;
import licet.policy.vocabulary.Vocabulary;
import org.jspecify.annotations.Nullable;
import org.semanticweb.owlapi.model.OWLCardinalityRestriction;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLClassExpression;
import org.semanticweb.owlapi.model.OWLDataHasValue;
import org.semanticweb.owlapi.model.OWLDataProperty;
import org.semanticweb.owlapi.model.OWLDataPropertyExpression;
import org.semanticweb.owlapi.model.OWLDataRange;
import org.semanticweb.owlapi.model.OWLObjectComplementOf;
import org.semanticweb.owlapi.model.OWLObjectIntersectionOf;
import org.semanticweb.owlapi.model.OWLObjectPropertyExpression;
import org.semanticweb.owlapi.model.OWLObjectUnionOf;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLPropertyExpression;
import org.semanticweb.owlapi.model.OWLQuantifiedRestriction;

/** Gives each IRI its one {@link Concept} or {@link Property}, and turns expressions into conditions over them. */
final class Symbols {
    private static final String OWL = "http://www.w3.org/2002/07/owl#";

    /** An IRI may be used as both kinds of property, which OWL API reasoners then treat as two. */
    private record RoleName(String iri, boolean isData) {
        Property create() {
            return new Property(iri, isData);
        }
    }

    private final Map<String, Concept> concepts = new HashMap<>();
    private final Map<RoleName, Property> roles = new HashMap<>();

    // Names that only records use live as long as something compiled refers to them.
    private final LoadingCache<String, Concept> otherConcepts =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build(Concept::new);
    private final LoadingCache<RoleName, Property> otherRoles =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build(RoleName::create);

    Symbols(Vocabulary vocabulary) {
        Hierarchy hierarchy = vocabulary.hierarchy();
        hierarchy.classes().forEach(iri -> concepts.put(iri, new Concept(iri)));
        concepts.forEach((iri, concept) -> {
            concept.ancestors =
                    hierarchy.ancestors(iri).stream().map(this::concept).toList();
            concept.unsatisfiable = hierarchy.unsatisfiable().contains(iri);
        });
        OWLOntology ontology = vocabulary.ontology();
        Stream.<OWLPropertyExpression>concat(
                        ontology.objectPropertiesInSignature(), ontology.dataPropertiesInSignature())
                .forEach(property -> roles.computeIfAbsent(name(property), RoleName::create));
        int id = 0;
        for (Concept concept : concepts.values()) {
            concept.id = ++id;
        }
        id = 0;
        for (Property role : roles.values()) {
            role.id = ++id;
        }
    }

    Concept concept(String iri) {
        Concept known = concepts.get(iri);
        return known != null ? known : otherConcepts.get(iri);
    }

    Property role(String iri, boolean isData) {
        return role(new RoleName(iri, isData));
    }

    /** The role of a property, or of its inverse. */
    Property role(OWLPropertyExpression property) {
        return role(name(property));
    }

    /** The role that an expression restricts; null if it is no restriction. */
    @Nullable
    Property role(Expression expression) {
        if (expression instanceof Expression.Some some) {
            return role(some.property(), false);
        }
        return expression instanceof Expression.Interval interval ? role(interval.property(), true) : null;
    }

    private Property role(RoleName name) {
        Property known = roles.get(name);
        return known != null ? known : otherRoles.get(name);
    }

    private static RoleName name(OWLPropertyExpression property) {
        return property instanceof OWLObjectPropertyExpression object
                ? new RoleName(object.getNamedProperty().getIRI().toString(), false)
                : new RoleName(((OWLDataProperty) property).getIRI().toString(), true);
    }

    /** Whether an expression lies outside PL at its top. OWL's top and bottom properties are not like other ones. */
    static boolean isOpaque(Expression expression) {
        return expression instanceof Expression.Opaque
                || (expression instanceof Expression.Some some
                        && some.property().startsWith(OWL))
                || (expression instanceof Expression.Interval interval
                        && interval.property().startsWith(OWL));
    }

    /** For a record's expression. Whatever is opaque there is left to the OWL reasoner. */
    Requirement condition(Expression expression) {
        if (isOpaque(expression)) {
            return new Requirement.Unknown();
        } else if (expression instanceof Expression.Term term) {
            return term.equals(Expression.Term.THING)
                    ? Requirement.And.TRUE
                    : term.equals(Expression.Term.NOTHING)
                            ? Requirement.Or.FALSE
                            : new Requirement.Is(concept(term.name()));
        } else if (expression instanceof Expression.AllOf all) {
            return new And(all.parts().stream().map(this::condition).toList());
        } else if (expression instanceof Expression.AnyOf any) {
            return new Or(any.parts().stream().map(this::condition).toList());
        } else if (expression instanceof Expression.Some some) {
            return new Exists(role(some.property(), false), condition(some.filler()));
        }
        Expression.Interval interval = (Expression.Interval) expression;
        return new Exists(role(interval.property(), true), new Requirement.Within(interval.min(), interval.max()));
    }

    /** For a side of an axiom, which may use all of OWL. */
    Requirement condition(OWLClassExpression owl) {
        if (owl instanceof OWLClass named) {
            return condition(new Expression.Term(named.getIRI().toString()));
        } else if (owl instanceof OWLObjectIntersectionOf all) {
            return new And(all.operands().map(this::condition).toList());
        } else if (owl instanceof OWLObjectUnionOf any) {
            return new Or(any.operands().map(this::condition).toList());
        } else if (owl instanceof OWLObjectComplementOf complement) {
            return new Not(condition(complement.getOperand()));
        } else if (owl instanceof OWLDataHasValue value) {
            return condition(value.asSomeValuesFrom());
        } else if (owl instanceof OWLQuantifiedRestriction<?> restriction) {
            return restriction(restriction);
        }
        return new Requirement.Absent();
    }

    private Requirement restriction(OWLQuantifiedRestriction<?> restriction) {
        OWLPropertyExpression property = restriction.getProperty();
        Property role = role(property);
        if (!OwlExpressions.isPlain(property)) {
            // No tree that uses a foreign role is taken for a model, and in the others its inverse is empty.
            role.foreign = true;
            boolean holdsIfEmpty =
                    quantify(restriction, role, Requirement.And.TRUE).fit(new TreeNode(null)) == Fit.YES;
            return holdsIfEmpty ? new Not(new Requirement.Absent()) : new Requirement.Absent();
        }
        if (restriction.getFiller() instanceof OWLClassExpression filler) {
            return quantify(restriction, role, condition(filler));
        }
        OWLDataRange range = (OWLDataRange) restriction.getFiller();
        Expression.Interval interval = OwlExpressions.interval((OWLDataPropertyExpression) property, range);
        if (interval != null) {
            return quantify(restriction, role, new Requirement.Within(interval.min(), interval.max()));
        }
        return quantify(restriction, role, range.isTopDatatype() ? Requirement.And.TRUE : new Requirement.Unknown());
    }

    private static Requirement quantify(OWLQuantifiedRestriction<?> restriction, Property role, Requirement filler) {
        int count = restriction instanceof OWLCardinalityRestriction<?> counted ? counted.getCardinality() : 1;
        return switch (restriction.getClassExpressionType()) {
            case OBJECT_ALL_VALUES_FROM, DATA_ALL_VALUES_FROM -> new Not(new Exists(role, new Not(filler)));
            case OBJECT_MAX_CARDINALITY, DATA_MAX_CARDINALITY -> new Not(atLeast(count + 1, role, filler));
            case OBJECT_EXACT_CARDINALITY, DATA_EXACT_CARDINALITY ->
                new And(List.of(atLeast(count, role, filler), new Not(atLeast(count + 1, role, filler))));
            default -> atLeast(count, role, filler);
        };
    }

    private static Requirement atLeast(int count, Property role, Requirement filler) {
        return count == 0
                ? Requirement.And.TRUE
                : count == 1 ? new Exists(role, filler) : new AtLeast(count, role, filler);
    }
}
