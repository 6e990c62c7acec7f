package licet.benchmarks.micro;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import licet.policy.Engine;
import licet.policy.compiled.Finding;
import licet.policy.compiled.Permission;
import licet.policy.compiled.PolicyCompiler;
import licet.policy.compiled.Usage;
import licet.policy.model.Expression;
import licet.policy.owl.OwlExpressions;
import licet.policy.owl.PolicyPair;
import licet.policy.reasoner.Reasoner;
import licet.policy.vocabulary.Hermit;
import licet.policy.vocabulary.Vocabulary;
import org.semanticweb.owlapi.model.OWLAxiom;
import org.semanticweb.owlapi.reasoner.OWLReasoner;

/**
 * Pairs of policies, prepared for each reasoner. Each timed method checks all pairs, and returns how many are covered.
 */
final class PreparedPairs implements AutoCloseable {
    private final List<PolicyPair> pairs;
    private final PolicyCompiler compiler;
    private final Reasoner compiled;
    private final OWLReasoner hermit;
    private final Usage[] usages;
    private final Permission[] permissions;
    private final List<OWLAxiom> questions;

    PreparedPairs(List<PolicyPair> pairs, Vocabulary vocabulary) {
        this.pairs = pairs;
        compiler = new PolicyCompiler(vocabulary);
        compiled = Reasoner.compiled(Reasoner.hermit(vocabulary, Engine.DEFAULT_TIME_LIMIT));
        hermit = Hermit.over(vocabulary.ontology());
        Map<Expression, Usage> businesses = new HashMap<>();
        usages = pairs.stream()
                .map(pair -> businesses.computeIfAbsent(pair.business(), compiler::usage))
                .toArray(Usage[]::new);
        permissions =
                pairs.stream().map(pair -> compiler.permission(pair.consent())).toArray(Permission[]::new);
        questions = pairs.stream()
                .<OWLAxiom>map(pair -> OwlExpressions.FACTORY.getOWLSubClassOfAxiom(
                        OwlExpressions.toOwl(pair.business()), OwlExpressions.toOwl(pair.consent())))
                .toList();
    }

    int compiled() {
        int covered = 0;
        for (int i = 0; i < usages.length; i++) {
            covered += compiled.covers(permissions[i], usages[i]).isYes() ? 1 : 0;
        }
        return covered;
    }

    /** Compiles both sides anew for every check. */
    int compiling() {
        int covered = 0;
        for (PolicyPair pair : pairs) {
            covered += compiled.covers(compiler.permission(pair.consent()), compiler.usage(pair.business()))
                            .isYes()
                    ? 1
                    : 0;
        }
        return covered;
    }

    /** HermiT on the caller's thread, without the cost of Licet's pool and time limit. */
    int hermit() {
        return (int) questions.stream().filter(hermit::isEntailed).count();
    }

    /** The number of pairs on which the two reasoners agree. */
    long agreements() {
        return IntStream.range(0, usages.length)
                .filter(i -> compiled.covers(permissions[i], usages[i]).isYes() == hermit.isEntailed(questions.get(i)))
                .count();
    }

    /** The number of pairs that the fast path decides. */
    long onFastPath() {
        return IntStream.range(0, usages.length)
                .filter(i -> permissions[i].covers(usages[i]) != Finding.OPEN)
                .count();
    }

    @Override
    public void close() {
        compiled.close();
        hermit.dispose();
    }
}
