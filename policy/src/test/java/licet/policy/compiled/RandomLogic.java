package licet.policy.compiled;

import static licet.policy.owl.OwlExpressions.FACTORY;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.model.Attribute;
import licet.policy.model.Expression;
import licet.policy.model.Expression.AllOf;
import licet.policy.model.Expression.AnyOf;
import licet.policy.model.Expression.Interval;
import licet.policy.model.Expression.Some;
import licet.policy.model.Expression.Term;
import licet.policy.model.Terms;
import licet.policy.ontology.Sandbox;
import licet.policy.owl.OwlExpressions;
import org.semanticweb.owlapi.model.OWLAxiom;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLClassExpression;
import org.semanticweb.owlapi.model.OWLDataProperty;
import org.semanticweb.owlapi.model.OWLDataRange;
import org.semanticweb.owlapi.model.OWLDataSomeValuesFrom;
import org.semanticweb.owlapi.model.OWLNamedIndividual;
import org.semanticweb.owlapi.model.OWLObjectProperty;
import org.semanticweb.owlapi.model.OWLObjectPropertyExpression;
import org.semanticweb.owlapi.model.OWLOntology;

/** Random vocabularies and policies over so few names that they often bear on each other. */
final class RandomLogic {
    private static final int CLASSES = 8;
    private static final int ROLES = 4;
    private static final int DATA_ROLES = 2;

    private final SplittableRandom random;

    private final boolean attributes;

    /** With {@code attributes}, axioms and values may also use the properties of the five attributes. */
    RandomLogic(long seed, boolean attributes) {
        random = new SplittableRandom(seed);
        this.attributes = attributes;
    }

    /** A third lie in PL; the others have up to four axioms beyond it. */
    OWLOntology vocabulary() {
        OWLOntology ontology = Sandbox.ontology(List.of());
        for (int i = 0; i < CLASSES; i++) {
            ontology.add(FACTORY.getOWLDeclarationAxiom(FACTORY.getOWLClass("urn:t:C" + i)));
        }
        for (int i = random.nextInt(3, 12); i > 0; i--) {
            ontology.add(plAxiom());
        }
        for (int i = oneIn(3) ? 0 : random.nextInt(1, 5); i > 0; i--) {
            ontology.add(otherAxiom());
        }
        return ontology;
    }

    Expression usage() {
        Expression policy = Expression.allOf(several(1, 3, () -> oneIn(6) ? expression(2) : restriction(2)));
        return oneIn(5) ? Expression.anyOf(List.of(policy, restriction(2))) : policy;
    }

    /** Mostly variations on the usage, so that near misses and joint cover are common. */
    Expression permission(Expression usage) {
        return Expression.anyOf(several(1, 5, () -> oneIn(6) ? expression(2) : vary(usage)));
    }

    /** An event's terms, mostly in the shape that {@link Grid} takes. */
    Terms terms() {
        Terms terms = Terms.NONE;
        for (Attribute attribute : Attribute.ALL) {
            terms = terms.with(
                    attribute,
                    oneIn(5) ? Expression.anyOf(several(2, 3, this::term)) : oneIn(6) ? expression(1) : term());
        }
        return terms;
    }

    List<Terms> policies(Terms usage) {
        return Stream.generate(() -> {
                    Terms policy = usage;
                    for (Attribute attribute : Attribute.ALL) {
                        Expression value = usage.get(attribute);
                        policy = policy.with(attribute, value instanceof Term && !oneIn(3) ? value : vary(value));
                    }
                    return policy;
                })
                .limit(random.nextInt(1, 6))
                .toList();
    }

    private Expression vary(Expression expression) {
        if (oneIn(12)) {
            return expression(1);
        } else if (expression instanceof AllOf all) {
            int kept = random.nextInt(all.parts().size());
            return Expression.allOf(IntStream.range(0, all.parts().size())
                    .filter(i -> i == kept || !oneIn(5))
                    .mapToObj(i -> vary(all.parts().get(i)))
                    .toList());
        } else if (expression instanceof AnyOf any) {
            return Expression.anyOf(several(
                    1, 2, () -> vary(any.parts().get(random.nextInt(any.parts().size())))));
        } else if (expression instanceof Some some) {
            return new Some(some.property(), vary(some.filler()));
        } else if (expression instanceof Interval interval) {
            return interval(interval.property());
        }
        return oneIn(3) ? term() : expression;
    }

    private Expression expression(int depth) {
        if (oneIn(60)) {
            return OwlExpressions.fromOwl(beyondPl());
        }
        return switch (depth == 0 ? 0 : random.nextInt(8)) {
            case 0, 1 -> term();
            case 2, 3 -> Expression.anyOf(several(2, 3, () -> expression(depth - 1)));
            case 4 -> Expression.allOf(several(2, 2, () -> oneIn(2) ? restriction(depth) : expression(depth - 1)));
            default -> restriction(depth - 1);
        };
    }

    private Expression restriction(int depth) {
        return oneIn(4)
                ? interval(dataRole().getIRI().toString())
                : new Some(role().getIRI().toString(), expression(depth));
    }

    private Expression interval(String property) {
        long min = random.nextInt(-1, 5);
        return new Interval(
                property,
                oneIn(4) ? Long.MIN_VALUE : min,
                oneIn(4) ? Long.MAX_VALUE : min + random.nextInt(oneIn(20) ? -1 : 0, 5));
    }

    /** One class in nine is unknown to the vocabulary. */
    private Term term() {
        return oneIn(40) ? Term.THING : oneIn(200) ? Term.NOTHING : new Term("urn:t:C" + random.nextInt(CLASSES + 1));
    }

    private OWLAxiom plAxiom() {
        return switch (random.nextInt(12)) {
            case 0 -> FACTORY.getOWLDisjointClassesAxiom(named(), named());
            case 1, 2, 3 -> FACTORY.getOWLFunctionalObjectPropertyAxiom(role());
            case 4, 5 -> FACTORY.getOWLFunctionalDataPropertyAxiom(dataRole());
            case 6 -> FACTORY.getOWLObjectPropertyRangeAxiom(role(), named());
            default -> FACTORY.getOWLSubClassOfAxiom(named(), named());
        };
    }

    private OWLAxiom otherAxiom() {
        return switch (random.nextInt(26)) {
            case 0, 1, 2 -> FACTORY.getOWLEquivalentClassesAxiom(named(), owl());
            case 3, 4 -> FACTORY.getOWLSubClassOfAxiom(owl(), named());
            case 5, 6 -> FACTORY.getOWLSubClassOfAxiom(owl(), owl());
            case 7 -> FACTORY.getOWLObjectPropertyDomainAxiom(roleOrInverse(), owl());
            case 8 -> FACTORY.getOWLObjectPropertyRangeAxiom(roleOrInverse(), owl());
            case 9 -> FACTORY.getOWLDataPropertyDomainAxiom(dataRole(), owl());
            case 10, 11 -> FACTORY.getOWLDataPropertyRangeAxiom(dataRole(), range());
            case 12 -> FACTORY.getOWLSubObjectPropertyOfAxiom(role(), roleOrInverse());
            case 13 -> FACTORY.getOWLInverseObjectPropertiesAxiom(role(), role());
            case 14 -> FACTORY.getOWLTransitiveObjectPropertyAxiom(role());
            case 15 -> FACTORY.getOWLDisjointUnionAxiom(named(), List.of(named(), named()));
            case 16 -> FACTORY.getOWLDisjointClassesAxiom(owl(), owl());
            case 17 -> FACTORY.getOWLClassAssertionAxiom(owl(), individual());
            case 18 -> FACTORY.getOWLInverseFunctionalObjectPropertyAxiom(role());
            case 19 ->
                switch (random.nextInt(8)) {
                    case 0 -> FACTORY.getOWLReflexiveObjectPropertyAxiom(role());
                    case 1 -> FACTORY.getOWLIrreflexiveObjectPropertyAxiom(role());
                    case 2 -> FACTORY.getOWLSymmetricObjectPropertyAxiom(role());
                    case 3 -> FACTORY.getOWLAsymmetricObjectPropertyAxiom(role());
                    case 4 -> FACTORY.getOWLDisjointObjectPropertiesAxiom(role(), role());
                    case 5 -> FACTORY.getOWLSubDataPropertyOfAxiom(dataRole(), dataRole());
                    case 6 -> FACTORY.getOWLObjectPropertyAssertionAxiom(role(), individual(), individual());
                    default -> FACTORY.getOWLSubPropertyChainOfAxiom(List.of(role(), role()), role());
                };
            default -> FACTORY.getOWLSubClassOfAxiom(named(), owl());
        };
    }

    private OWLClassExpression owl() {
        return oneIn(3) ? beyondPl() : OwlExpressions.toOwl(expression(random.nextInt(1, 3)));
    }

    private OWLClassExpression beyondPl() {
        OWLClassExpression filler = oneIn(4) ? owl() : named();
        return switch (random.nextInt(14)) {
            case 0, 1 -> FACTORY.getOWLObjectComplementOf(filler);
            case 2 -> FACTORY.getOWLObjectMinCardinality(random.nextInt(3), role(), filler);
            case 3 -> FACTORY.getOWLObjectMaxCardinality(random.nextInt(3), roleOrInverse(), filler);
            case 4 -> FACTORY.getOWLObjectExactCardinality(random.nextInt(2), role(), filler);
            case 5 -> FACTORY.getOWLObjectSomeValuesFrom(role().getInverseProperty(), filler);
            case 6 -> FACTORY.getOWLObjectOneOf(individual());
            case 7 ->
                oneIn(2) ? FACTORY.getOWLObjectHasValue(role(), individual()) : FACTORY.getOWLObjectHasSelf(role());
            case 8 -> FACTORY.getOWLDataAllValuesFrom(dataRole(), range());
            case 9 -> FACTORY.getOWLDataSomeValuesFrom(dataRole(), range());
            case 10 -> FACTORY.getOWLDataMaxCardinality(random.nextInt(2), dataRole(), range());
            default -> FACTORY.getOWLObjectAllValuesFrom(roleOrInverse(), filler);
        };
    }

    private OWLDataRange range() {
        return switch (random.nextInt(8)) {
            case 0 -> FACTORY.getTopDatatype();
            case 1 -> FACTORY.getStringOWLDatatype();
            default -> ((OWLDataSomeValuesFrom) OwlExpressions.toOwl(interval("urn:t:d0"))).getFiller();
        };
    }

    private OWLClass named() {
        return FACTORY.getOWLClass("urn:t:C" + random.nextInt(CLASSES));
    }

    private OWLObjectProperty role() {
        return FACTORY.getOWLObjectProperty(
                attributes && oneIn(2)
                        ? Attribute.ALL
                                .get(random.nextInt(Attribute.ALL.size()))
                                .property()
                        : "urn:t:r" + random.nextInt(ROLES));
    }

    private OWLObjectPropertyExpression roleOrInverse() {
        return oneIn(6) ? role().getInverseProperty() : role();
    }

    private OWLDataProperty dataRole() {
        return FACTORY.getOWLDataProperty("urn:t:d" + random.nextInt(DATA_ROLES));
    }

    private OWLNamedIndividual individual() {
        return FACTORY.getOWLNamedIndividual("urn:t:i" + random.nextInt(2));
    }

    private List<Expression> several(int least, int most, Supplier<Expression> one) {
        return Stream.generate(one).limit(random.nextInt(least, most + 1)).toList();
    }

    private boolean oneIn(int n) {
        return random.nextInt(n) == 0;
    }
}
