package licet.policy.compiled;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import licet.policy.compiled.Requirement.Exists;
import licet.policy.owl.OwlExpressions;
import org.jspecify.annotations.Nullable;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.model.OWLAxiom;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLClassAssertionAxiom;
import org.semanticweb.owlapi.model.OWLClassAxiom;
import org.semanticweb.owlapi.model.OWLDisjointClassesAxiom;
import org.semanticweb.owlapi.model.OWLDisjointUnionAxiom;
import org.semanticweb.owlapi.model.OWLFunctionalDataPropertyAxiom;
import org.semanticweb.owlapi.model.OWLFunctionalObjectPropertyAxiom;
import org.semanticweb.owlapi.model.OWLIndividualAxiom;
import org.semanticweb.owlapi.model.OWLNaryClassAxiom;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLProperty;
import org.semanticweb.owlapi.model.OWLPropertyDomainAxiom;
import org.semanticweb.owlapi.model.OWLPropertyRangeAxiom;
import org.semanticweb.owlapi.model.OWLReflexiveObjectPropertyAxiom;
import org.semanticweb.owlapi.model.OWLSubClassOfAxiom;
import org.semanticweb.owlapi.model.OWLSubPropertyAxiom;
import org.semanticweb.owlapi.model.OWLUnaryPropertyAxiom;

/**
 * Compiles a vocabulary's axioms into rules, and files each under a class or property without which its premise is
 * false. A node thus meets only the rules that concern it, however large the vocabulary.
 */
final class Rules {
    /** Axioms that hold in every tree, or bind named individuals only. */
    private static final Set<AxiomType<?>> HARMLESS = Set.of(
            AxiomType.INVERSE_FUNCTIONAL_OBJECT_PROPERTY,
            AxiomType.IRREFLEXIVE_OBJECT_PROPERTY,
            AxiomType.ASYMMETRIC_OBJECT_PROPERTY,
            AxiomType.DATATYPE_DEFINITION,
            AxiomType.HAS_KEY,
            AxiomType.SWRL_RULE);

    /** The rules that may apply at any node. */
    final List<Rule> everywhere = new ArrayList<>();

    /** The axioms that can keep a tree from being a model, and so send a check to the OWL reasoner. */
    final List<OWLAxiom> beyondTrees = new ArrayList<>();

    /** No tree is a model: an axiom speaks of all individuals at once, or makes a property reflexive. */
    boolean neverComplete;

    /** Named individuals can tie one part of a policy to another. */
    boolean entangled;

    private final Symbols symbols;

    Rules(OWLOntology ontology, Symbols symbols) {
        this.symbols = symbols;
        ontology.logicalAxioms().sorted().forEach(axiom -> {
            if (!add(axiom)) {
                beyondTrees.add(axiom);
            }
        });
    }

    /** Whether the choice among a role's values can be judged apart from the other choices in a policy. */
    boolean isIndependent(Property role) {
        return !neverComplete && !entangled && !role.inspected && !role.foreign;
    }

    /** Returns whether saturation always satisfies the axiom. */
    private boolean add(OWLAxiom axiom) {
        if (axiom instanceof OWLSubPropertyAxiom<?> sub
                && sub.getSuperProperty().isTopEntity()) {
            return true;
        }
        if (axiom instanceof OWLReflexiveObjectPropertyAxiom
                || axiom.signature().anyMatch(entity -> entity instanceof OWLProperty && entity.isBuiltIn())) {
            neverComplete = true;
            return false;
        }
        if (axiom instanceof OWLIndividualAxiom || HARMLESS.contains(axiom.getAxiomType())) {
            entangled |= axiom instanceof OWLClassAssertionAxiom assertion
                    && assertion
                            .getClassExpression()
                            .individualsInSignature()
                            .findAny()
                            .isPresent();
            return true;
        }
        entangled |= axiom.individualsInSignature().findAny().isPresent();
        return axiom instanceof OWLClassAxiom ? addClassAxiom(axiom) : addPropertyAxiom(axiom);
    }

    private boolean addClassAxiom(OWLAxiom axiom) {
        if (axiom instanceof OWLSubClassOfAxiom sub) {
            boolean classified = sub.getSubClass().isOWLClass()
                    && !sub.getSubClass().isOWLThing()
                    && sub.getSuperClass().isOWLClass();
            return classified || addRule(symbols.condition(sub.getSubClass()), symbols.condition(sub.getSuperClass()));
        }
        if (axiom instanceof OWLDisjointUnionAxiom union) {
            return addAll(List.of(union.getOWLEquivalentClassesAxiom(), union.getOWLDisjointClassesAxiom()));
        }
        if (axiom instanceof OWLDisjointClassesAxiom disjoint
                && disjoint.classExpressions()
                        .allMatch(member -> member instanceof OWLClass named && !named.isBuiltIn())) {
            Object group = new Object();
            disjoint.classesInSignature()
                    .forEach(member -> symbols.concept(member.getIRI().toString())
                            .disjointGroups
                            .add(group));
            return true;
        }
        return addAll(((OWLNaryClassAxiom) axiom).asOWLSubClassOfAxioms());
    }

    private boolean addAll(Collection<? extends OWLAxiom> axioms) {
        boolean satisfied = true;
        for (OWLAxiom axiom : new TreeSet<OWLAxiom>(axioms)) {
            satisfied &= addClassAxiom(axiom);
        }
        return satisfied;
    }

    private boolean addPropertyAxiom(OWLAxiom axiom) {
        if (axiom instanceof OWLUnaryPropertyAxiom<?> unary && OwlExpressions.isPlain(unary.getProperty())) {
            Property role = symbols.role(unary.getProperty());
            if (axiom instanceof OWLFunctionalObjectPropertyAxiom || axiom instanceof OWLFunctionalDataPropertyAxiom) {
                role.functional = true;
                return true;
            } else if (axiom instanceof OWLPropertyDomainAxiom<?> domain) {
                return addRule(new Exists(role, Requirement.And.TRUE), symbols.condition(domain.getDomain()));
            } else if (axiom instanceof OWLPropertyRangeAxiom<?, ?> range) {
                return addRange(
                        role, symbols.condition(range.asOWLSubClassOfAxiom().getSuperClass()));
            }
        }
        if (axiom instanceof OWLSubPropertyAxiom<?> sub) {
            symbols.role(sub.getSubProperty()).foreign = true;
            symbols.role(sub.getSuperProperty()).inspected = true;
            symbols.role(sub.getSuperProperty()).foreign |=
                    sub.getSuperProperty().isAnonymous() || sub.getSubProperty().isAnonymous();
            return false;
        }
        axiom.signature()
                .filter(OWLProperty.class::isInstance)
                .forEach(property -> symbols.role((OWLProperty) property).foreign = true);
        axiom.nestedClassExpressions().forEach(nested -> markInspected(symbols.condition(nested)));
        return false;
    }

    /** A range concerns each value alone, so it does not make its own role inspected. */
    private boolean addRange(Property role, Requirement allValues) {
        Exists violation = (Exists) ((Requirement.Not) allValues).negated();
        markInspected(violation.filler());
        role.rules.add(new Rule(new Exists(role, Requirement.And.TRUE), allValues));
        return isEnforceable(((Requirement.Not) violation.filler()).negated());
    }

    private boolean addRule(Requirement premise, Requirement conclusion) {
        Rule rule = new Rule(premise, conclusion);
        markInspected(premise);
        markInspected(conclusion);
        List<List<Rule>> triggers = triggers(premise);
        (triggers == null ? List.of(everywhere) : triggers).forEach(rules -> rules.add(rule));
        return rule.monotone && isEnforceable(conclusion);
    }

    /** Where to file a rule so that every node at which its premise may hold meets it; null if anywhere. */
    private static @Nullable List<List<Rule>> triggers(Requirement premise) {
        if (premise instanceof Requirement.Is is) {
            return List.of(is.concept().rules);
        } else if (premise instanceof Exists exists) {
            return List.of(exists.role().rules);
        } else if (premise instanceof Requirement.AtLeast atLeast) {
            return List.of(atLeast.role().rules);
        } else if (premise instanceof Requirement.Absent) {
            return List.of();
        } else if (premise instanceof Requirement.And) {
            return premise.parts().stream()
                    .map(Rules::triggers)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        } else if (premise instanceof Requirement.Or) {
            List<List<Rule>> all = new ArrayList<>();
            for (Requirement part : premise.parts()) {
                List<List<Rule>> own = triggers(part);
                if (own == null) {
                    return null;
                }
                all.addAll(own);
            }
            return all;
        }
        return null;
    }

    private static void markInspected(Requirement condition) {
        if (condition instanceof Exists exists && !exists.filler().equals(Requirement.And.TRUE)) {
            exists.role().inspected = true;
        } else if (condition instanceof Requirement.AtLeast atLeast) {
            atLeast.role().inspected = true;
        }
        condition.parts().forEach(Rules::markInspected);
    }

    private static boolean isEnforceable(Requirement conclusion) {
        if (conclusion instanceof Requirement.Not not) {
            return not.negated().isPositive()
                    || (not.negated() instanceof Exists exists
                            && exists.filler() instanceof Requirement.Not inner
                            && isEnforceable(inner.negated()));
        }
        return (conclusion instanceof Requirement.And || conclusion instanceof Exists)
                ? conclusion.parts().stream().allMatch(Rules::isEnforceable)
                : conclusion.isPositive() && conclusion.parts().isEmpty();
    }
}
