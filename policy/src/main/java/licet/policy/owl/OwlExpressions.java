package licet.policy.owl;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import licet.policy.model.Expression;
import licet.policy.model.Expression.AllOf;
import licet.policy.model.Expression.AnyOf;
import licet.policy.model.Expression.Interval;
import licet.policy.model.Expression.Opaque;
import licet.policy.model.Expression.Some;
import licet.policy.model.Expression.Term;
import licet.policy.model.Refusal;
import licet.policy.ontology.Nesting;
import licet.policy.ontology.Sandbox;
import licet.policy.ontology.Syntax;
import org.jspecify.annotations.Nullable;
import org.semanticweb.owlapi.functional.parser.OWLFunctionalSyntaxOWLParser;
import org.semanticweb.owlapi.functional.renderer.FunctionalSyntaxObjectRenderer;
import org.semanticweb.owlapi.io.StringDocumentSource;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLClassExpression;
import org.semanticweb.owlapi.model.OWLDataFactory;
import org.semanticweb.owlapi.model.OWLDataHasValue;
import org.semanticweb.owlapi.model.OWLDataOneOf;
import org.semanticweb.owlapi.model.OWLDataPropertyExpression;
import org.semanticweb.owlapi.model.OWLDataRange;
import org.semanticweb.owlapi.model.OWLDataSomeValuesFrom;
import org.semanticweb.owlapi.model.OWLDatatype;
import org.semanticweb.owlapi.model.OWLDatatypeRestriction;
import org.semanticweb.owlapi.model.OWLFacetRestriction;
import org.semanticweb.owlapi.model.OWLLiteral;
import org.semanticweb.owlapi.model.OWLObjectIntersectionOf;
import org.semanticweb.owlapi.model.OWLObjectSomeValuesFrom;
import org.semanticweb.owlapi.model.OWLObjectUnionOf;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyLoaderConfiguration;
import org.semanticweb.owlapi.model.OWLProperty;
import org.semanticweb.owlapi.model.OWLPropertyExpression;
import org.semanticweb.owlapi.util.DefaultPrefixManager;
import org.semanticweb.owlapi.vocab.OWL2Datatype;
import org.semanticweb.owlapi.vocab.OWLFacet;

/** Converts between {@link Expression} and the OWL API's class expressions. */
public final class OwlExpressions {
    public static final OWLDataFactory FACTORY = Sandbox.FACTORY;

    private OwlExpressions() {}

    /** The expression's terms must be IRIs. */
    public static OWLClassExpression toOwl(Expression expression) {
        if (expression instanceof Term term) {
            return FACTORY.getOWLClass(IRI.create(term.name()));
        } else if (expression instanceof AllOf all) {
            return FACTORY.getOWLObjectIntersectionOf(all.parts().stream().map(OwlExpressions::toOwl));
        } else if (expression instanceof AnyOf any) {
            return FACTORY.getOWLObjectUnionOf(any.parts().stream().map(OwlExpressions::toOwl));
        } else if (expression instanceof Some some) {
            return FACTORY.getOWLObjectSomeValuesFrom(
                    FACTORY.getOWLObjectProperty(IRI.create(some.property())), toOwl(some.filler()));
        } else if (expression instanceof Interval interval) {
            return FACTORY.getOWLDataSomeValuesFrom(
                    FACTORY.getOWLDataProperty(IRI.create(interval.property())), range(interval));
        }
        return parse(((Opaque) expression).owl());
    }

    /** Whatever lies outside PL becomes {@link Opaque}. */
    public static Expression fromOwl(OWLClassExpression owl) {
        if (owl instanceof OWLClass named) {
            return new Term(named.getIRI().toString());
        } else if (owl instanceof OWLObjectIntersectionOf all) {
            return Expression.allOf(all.operands().map(OwlExpressions::fromOwl).toList());
        } else if (owl instanceof OWLObjectUnionOf any) {
            return Expression.anyOf(any.operands().map(OwlExpressions::fromOwl).toList());
        } else if (owl instanceof OWLObjectSomeValuesFrom some && isPlain(some.getProperty())) {
            return new Some(some.getProperty().getNamedProperty().getIRI().toString(), fromOwl(some.getFiller()));
        } else if (owl instanceof OWLDataHasValue value) {
            return fromOwl(value.asSomeValuesFrom());
        } else if (owl instanceof OWLDataSomeValuesFrom some) {
            Interval interval = interval(some.getProperty(), some.getFiller());
            if (interval != null) {
                return interval;
            }
        }
        return new Opaque(render(owl));
    }

    /** Whether a property is named, and neither the top nor the bottom one. */
    public static boolean isPlain(OWLPropertyExpression property) {
        return property instanceof OWLProperty named && !named.isBuiltIn();
    }

    /** The data range as an interval of integers; null if it is something else, or has an end beyond {@code long}. */
    public static @Nullable Interval interval(OWLDataPropertyExpression property, OWLDataRange range) {
        if (!isPlain(property)) {
            return null;
        }
        String iri = property.asOWLDataProperty().getIRI().toString();
        if (range instanceof OWLDatatype type) {
            return type.isBuiltIn() && OWL2Datatype.isBuiltIn(type.getIRI())
                    ? integers(iri, type.getBuiltInDatatype())
                    : null;
        } else if (range instanceof OWLDataOneOf values && values.values().count() == 1) {
            Long value = integer(values.values().findFirst().orElseThrow());
            return value == null ? null : new Interval(iri, value, value);
        } else if (range instanceof OWLDatatypeRestriction restriction) {
            Interval interval = interval(property, restriction.getDatatype());
            for (OWLFacetRestriction facet : restriction.facetRestrictionsAsList()) {
                interval = interval == null ? null : narrow(interval, facet);
            }
            return interval;
        }
        return null;
    }

    /**
     * Reads one class expression in functional syntax.
     *
     * @throws Refusal if the text is anything else
     */
    public static OWLClassExpression parse(String text) {
        Nesting.check(text, Syntax.FUNCTIONAL);
        // The grammar allows imports only ahead of the first axiom, so the text cannot smuggle one in.
        String document =
                "Prefix(owl:=<http://www.w3.org/2002/07/owl#>) Prefix(xsd:=<http://www.w3.org/2001/XMLSchema#>)"
                        + " Ontology(SubClassOf(<urn:licet:policy> " + text + "\n))";
        try {
            OWLOntology ontology = Sandbox.ontology(List.of());
            new OWLFunctionalSyntaxOWLParser()
                    .parse(new StringDocumentSource(document), ontology, new OWLOntologyLoaderConfiguration());
            if (ontology.getAxiomCount() == 1) {
                return ontology.axioms(AxiomType.SUBCLASS_OF)
                        .findFirst()
                        .orElseThrow()
                        .getSuperClass();
            }
        } catch (RuntimeException e) {
            throw notAnExpression(text);
        }
        throw notAnExpression(text);
    }

    private static String render(OWLClassExpression owl) {
        StringWriter text = new StringWriter();
        FunctionalSyntaxObjectRenderer renderer = new FunctionalSyntaxObjectRenderer(Sandbox.ontology(List.of()), text);
        renderer.setPrefixManager(new DefaultPrefixManager());
        owl.accept(renderer);
        return text.toString();
    }

    private static Refusal notAnExpression(String text) {
        return new Refusal(Refusal.quote(text) + " is not one class expression in OWL functional syntax");
    }

    private static OWLDataRange range(Interval interval) {
        List<OWLFacetRestriction> facets = new ArrayList<>();
        if (interval.min() != Long.MIN_VALUE) {
            facets.add(facet(OWLFacet.MIN_INCLUSIVE, interval.min()));
        }
        if (interval.max() != Long.MAX_VALUE) {
            facets.add(facet(OWLFacet.MAX_INCLUSIVE, interval.max()));
        }
        OWLDatatype integer = FACTORY.getIntegerOWLDatatype();
        return facets.isEmpty() ? integer : FACTORY.getOWLDatatypeRestriction(integer, facets);
    }

    private static OWLFacetRestriction facet(OWLFacet facet, long value) {
        return FACTORY.getOWLFacetRestriction(
                facet, FACTORY.getOWLLiteral(Long.toString(value), OWL2Datatype.XSD_INTEGER));
    }

    private static @Nullable Interval integers(String property, OWL2Datatype type) {
        return switch (type) {
            case XSD_INTEGER -> new Interval(property, Long.MIN_VALUE, Long.MAX_VALUE);
            case XSD_POSITIVE_INTEGER -> new Interval(property, 1, Long.MAX_VALUE);
            case XSD_NON_NEGATIVE_INTEGER -> new Interval(property, 0, Long.MAX_VALUE);
            case XSD_INT -> new Interval(property, Integer.MIN_VALUE, Integer.MAX_VALUE);
            default -> null;
        };
    }

    private static @Nullable Interval narrow(Interval interval, OWLFacetRestriction facet) {
        Long value = integer(facet.getFacetValue());
        if (value == null) {
            return null;
        }
        String property = interval.property();
        return switch (facet.getFacet()) {
            case MIN_INCLUSIVE -> new Interval(property, Math.max(interval.min(), value), interval.max());
            case MIN_EXCLUSIVE -> new Interval(property, Math.max(interval.min(), value + 1), interval.max());
            case MAX_INCLUSIVE -> new Interval(property, interval.min(), Math.min(interval.max(), value));
            case MAX_EXCLUSIVE -> new Interval(property, interval.min(), Math.min(interval.max(), value - 1));
            default -> null;
        };
    }

    private static @Nullable Long integer(OWLLiteral literal) {
        OWLDatatype type = literal.getDatatype();
        boolean integral = OWL2Datatype.isBuiltIn(type.getIRI()) && integers("", type.getBuiltInDatatype()) != null;
        return integral && literal.getLiteral().matches("[+-]?\\d{1,18}") ? Long.valueOf(literal.getLiteral()) : null;
    }
}
