package licet.policy.owl;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import licet.policy.model.Expression;
import licet.policy.model.Limits;
import licet.policy.model.Refusal;
import licet.policy.ontology.OntologyDocument;
import licet.policy.ontology.Syntax;
import licet.policy.vocabulary.BuiltIn;
import licet.policy.vocabulary.Spelling;
import org.semanticweb.owlapi.model.OWLAxiom;
import org.semanticweb.owlapi.model.OWLClassExpression;
import org.semanticweb.owlapi.model.OWLEquivalentClassesAxiom;

/**
 * An OWL document that defines one policy, as {@code EquivalentClasses(name expression)}. It may name parts of the
 * policy by further definitions. Its imports are passed over: terms mean what the installation's vocabulary says.
 */
public final class PolicyDocument {
    private static final Pattern OWL_IN_RDF =
            Pattern.compile("equivalentClass\\b|(?:owl:|owl#)(?:Ontology|Class|Restriction)\\b");
    private static final Pattern RECORDS =
            Pattern.compile("LogEntry|logEntryContent|ConsentAssertion|dataSubject|\"(?:userID|simplePolicies)\"");

    private final Map<String, OWLClassExpression> definitions = new TreeMap<>();
    private int size;

    private PolicyDocument() {}

    /**
     * The policy's class expression, with its IRIs in their canonical spelling.
     *
     * @throws Refusal if the document cannot be read, or does not define exactly one policy
     */
    public static Expression read(byte[] document) {
        if (document.length > Limits.RECORD_BYTES) {
            throw new Refusal("the policy document is larger than " + Limits.RECORD_BYTES + " bytes");
        }
        PolicyDocument policy = new PolicyDocument();
        new TreeSet<>(OntologyDocument.read(document, BuiltIn.ENTITIES, Spelling::iri)
                        .axioms())
                .forEach(policy::add);
        return policy.unfold(new Expression.Term(policy.name()), 0);
    }

    /** Whether a file that starts with this text is an OWL document, and not a file of records in JSON, CSV or RDF. */
    public static boolean looksLikeOwl(String head) {
        Syntax syntax = Syntax.of(head);
        if (syntax == Syntax.JSON || syntax == Syntax.TURTLE) {
            return OWL_IN_RDF.matcher(head).find() && !RECORDS.matcher(head).find();
        }
        return syntax != null && (syntax != Syntax.XML || head.contains("http://www.w3.org/2002/07/owl#"));
    }

    private void add(OWLAxiom axiom) {
        if (!axiom.isLogicalAxiom() || BuiltIn.DOCUMENT.axioms().contains(axiom)) {
            return;
        }
        List<OWLClassExpression> sides = axiom instanceof OWLEquivalentClassesAxiom equivalence
                ? equivalence
                        .classExpressions()
                        .sorted(Comparator.comparing(OWLClassExpression::isAnonymous))
                        .toList()
                : List.of();
        if (sides.size() != 2
                || sides.get(0).isAnonymous()
                || !sides.get(1).isAnonymous()
                || sides.get(0).asOWLClass().isBuiltIn()) {
            throw new Refusal(
                    Refusal.quote(axiom.toString())
                            + " is not a definition; write a policy as EquivalentClasses(name expression), and put other axioms in the vocabulary");
        }
        String name = sides.get(0).asOWLClass().getIRI().toString();
        if (axiom.anonymousIndividuals().findAny().isPresent()) {
            throw new Refusal(name, "a policy cannot name an anonymous individual");
        }
        if (definitions.put(name, sides.get(1)) != null) {
            throw new Refusal(name, "defined twice");
        }
    }

    /** The one defined class that no definition uses. */
    private String name() {
        Set<String> unused = new TreeSet<>(definitions.keySet());
        definitions
                .values()
                .forEach(definition -> definition
                        .classesInSignature()
                        .forEach(used -> unused.remove(used.getIRI().toString())));
        if (unused.size() == 1) {
            return unused.iterator().next();
        }
        throw new Refusal(
                definitions.isEmpty()
                        ? "the document defines no policy; write one as EquivalentClasses(name expression)"
                        : unused.isEmpty()
                                ? "the policy is defined in terms of itself"
                                : "the document defines " + unused.size() + " policies, such as "
                                        + unused.stream()
                                                .limit(2)
                                                .map(Refusal::quote)
                                                .collect(Collectors.joining(" and "))
                                        + "; define one as their union");
    }

    private Expression unfold(Expression expression, int depth) {
        if (depth > Limits.DEPTH) {
            throw new Refusal(
                    "the policy is defined in terms of itself, or nested more than " + Limits.DEPTH + " levels deep");
        }
        if (expression instanceof Expression.AllOf all) {
            return Expression.allOf(unfold(all.parts(), depth));
        } else if (expression instanceof Expression.AnyOf any) {
            return Expression.anyOf(unfold(any.parts(), depth));
        } else if (expression instanceof Expression.Some some) {
            return new Expression.Some(some.property(), unfold(some.filler(), depth + 1));
        } else if (expression instanceof Expression.Term term && definitions.containsKey(term.name())) {
            return unfold(OwlExpressions.fromOwl(definitions.get(term.name())), depth + 1);
        }
        if (expression instanceof Expression.Opaque opaque) {
            OwlExpressions.parse(opaque.owl()).classesInSignature().forEach(named -> {
                size++;
                if (definitions.containsKey(named.getIRI().toString())) {
                    throw new Refusal(
                            named.getIRI().toString(),
                            "a defined class can be used only under intersections, unions and ObjectSomeValuesFrom; write it out");
                }
            });
        }
        if (++size > Limits.TERMS) {
            throw new Refusal("the policy has more than " + Limits.TERMS + " terms");
        }
        return expression;
    }

    private List<Expression> unfold(List<Expression> parts, int depth) {
        return parts.stream().map(part -> unfold(part, depth + 1)).toList();
    }
}
