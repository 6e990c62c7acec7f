package licet.policy.compiled;

import static licet.policy.owl.OwlExpressions.FACTORY;
import static licet.policy.owl.OwlExpressions.toOwl;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import licet.policy.model.Expression;
import licet.policy.model.Terms;
import licet.policy.vocabulary.Vocabularies;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.semanticweb.HermiT.ReasonerFactory;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.reasoner.InferenceType;
import org.semanticweb.owlapi.reasoner.OWLReasoner;

/**
 * Holds the fast path to HermiT, asked directly. A case is a question that both decide. The properties {@code
 * licet.agreement.cases} and {@code licet.agreement.seed} set their number and the seed of the first vocabulary.
 */
class AgreementTest {
    private static final int USAGES = 20;
    private static final int PERMISSIONS = 8;
    private static final int MAX_PARTS = 24;

    private final Map<String, Long> counts = new TreeMap<>();
    private final List<String> disagreements = new ArrayList<>();
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor();
    private long cases;
    private volatile OWLReasoner working;
    private volatile long workingSince;

    /** HermiT's own time limit hands every question to a second thread, which doubles the cost of a case. */
    @BeforeEach
    void interruptLongQuestions() {
        var unused = watchdog.scheduleWithFixedDelay(
                () -> {
                    if (working != null && System.nanoTime() - workingSince > 500_000_000) {
                        working.interrupt();
                    }
                },
                100,
                100,
                TimeUnit.MILLISECONDS);
    }

    @AfterEach
    void stopWatchdog() {
        watchdog.shutdownNow();
    }

    @Test
    void fastPath_randomVocabulariesAndPolicies_agreesWithHermit() {
        long wanted = Long.getLong("licet.agreement.cases", 8_000);
        long first = Long.getLong("licet.agreement.seed", 1);
        for (long seed = first; cases < wanted && disagreements.size() < 5; seed++) {
            vocabulary(seed);
            if (seed % 200 == 0) {
                System.out.println(cases + " cases so far: " + counts);
            }
        }
        System.out.println(
                cases + " cases from seed " + first + ", " + disagreements.size() + " disagreements: " + counts);

        assertThat(disagreements).isEmpty();
        assertThat(counts.get("covers YES")).isGreaterThan(wanted / 10);
        assertThat(counts.get("covers NO")).isGreaterThan(wanted / 10);
        assertThat(counts)
                .containsKeys(
                        "contradictory YES",
                        "contradictory NO",
                        "covers OPEN",
                        "covered jointly",
                        "grid YES",
                        "grid NO",
                        "not in the grid");
        assertThat(counts.getOrDefault("HermiT failed", 0L)).isLessThan(wanted / 20);
    }

    private void vocabulary(long seed) {
        boolean attributes = seed % 3 == 0;
        RandomLogic random = new RandomLogic(seed, attributes);
        OWLOntology ontology = random.vocabulary();
        OWLReasoner hermit = classified(ontology);
        if (hermit == null) {
            count("vocabularies refused");
            return;
        }
        count("vocabularies");
        PolicyCompiler compiler = new PolicyCompiler(Vocabularies.of(ontology));
        Supplier<String> place =
                () -> "seed " + seed + ": " + ontology.logicalAxioms().sorted().toList();
        for (int i = 0; i < USAGES; i++) {
            if (attributes) {
                grid(hermit, compiler, random, place);
                continue;
            }
            Expression written = random.usage();
            Usage usage = compiler.usage(written);
            contradiction(hermit, usage, place);
            for (int j = 0; j < PERMISSIONS; j++) {
                Expression union = random.permission(written);
                cover(hermit, compiler.permission(union), usage, place);
            }
        }
        hermit.dispose();
    }

    /** The grid must also explain as the trees do, since either may judge an event. */
    private void grid(OWLReasoner hermit, PolicyCompiler compiler, RandomLogic random, Supplier<String> place) {
        Terms terms = random.terms();
        Usage quick = compiler.quickUsage(terms);
        if (quick == null) {
            count("not in the grid");
            return;
        }
        Usage general = compiler.usage(terms.expression());
        contradiction(hermit, quick, place);
        for (int j = 0; j < PERMISSIONS; j++) {
            List<Terms> policies = random.policies(terms);
            Permission permission = compiler.permission(policies);
            Finding finding = permission.covers(quick);
            count("grid " + finding);
            String question = place.get() + "\n" + terms + "\nunder " + policies;
            assertThat(finding).as(question).isEqualTo(permission.covers(general));
            assertThat(permission.covering(quick)).as(question).isEqualTo(permission.covering(general));
            assertThat(permission.gap(quick)).as(question).isEqualTo(permission.gap(general));
            if (finding != Finding.OPEN) {
                BitSet covering = permission.covering(quick);
                Expression union = Expression.anyOf(covering.stream()
                        .mapToObj(policies::get)
                        .map(Terms::expression)
                        .toList());
                compare(
                        "covers " + finding,
                        () -> finding == Finding.YES,
                        () -> hermit.isEntailed(FACTORY.getOWLSubClassOfAxiom(toOwl(quick.expression()), toOwl(union))),
                        () -> question);
            }
        }
    }

    /** Null for a vocabulary that is inconsistent or outside OWL 2 DL, as Licet would refuse it. */
    private OWLReasoner classified(OWLOntology ontology) {
        OWLReasoner hermit = null;
        try {
            hermit = new ReasonerFactory().createReasoner(ontology);
            workingSince = System.nanoTime();
            working = hermit;
            hermit.precomputeInferences(InferenceType.CLASS_HIERARCHY);
            return hermit;
        } catch (RuntimeException e) {
            if (hermit != null) {
                hermit.dispose();
            }
            return null;
        }
    }

    private void contradiction(OWLReasoner hermit, Usage usage, Supplier<String> place) {
        List<Expression> parts = parts(usage.expression());
        if (parts.size() > MAX_PARTS) {
            return;
        }
        Map<Expression, Boolean> satisfiable = new HashMap<>();
        Predicate<Expression> empty =
                part -> !satisfiable.computeIfAbsent(part, key -> hermit.isSatisfiable(toOwl(key)));
        Supplier<String> question = () -> place.get() + "\n" + toOwl(usage.expression());
        // What the fast path leaves open, an OWL reasoner decides from the representatives alone.
        Finding finding = usage.contradiction();
        compare(
                "contradictory " + finding,
                () -> finding == Finding.OPEN
                        ? usage.representatives().stream().anyMatch(empty)
                        : finding == Finding.YES,
                () -> parts.stream().anyMatch(empty),
                question);
    }

    private void cover(OWLReasoner hermit, Permission permission, Usage usage, Supplier<String> place) {
        Finding finding = permission.covers(usage);
        if (finding == Finding.OPEN) {
            count("covers OPEN");
            return;
        }
        // Naming only the policies that are said to cover the usage checks the explanation along with the verdict.
        BitSet covering = permission.covering(usage);
        List<Expression> policies = permission.expression().alternatives();
        Expression union =
                Expression.anyOf(covering.stream().mapToObj(policies::get).toList());
        if (finding == Finding.YES && covering.cardinality() > 1) {
            count("covered jointly");
        }
        compare(
                "covers " + finding,
                () -> finding == Finding.YES,
                () -> hermit.isEntailed(FACTORY.getOWLSubClassOfAxiom(toOwl(usage.expression()), toOwl(union))),
                () -> place.get() + "\n" + toOwl(usage.expression()) + "\nunder " + toOwl(union));
    }

    private void compare(String kind, BooleanSupplier fast, BooleanSupplier reference, Supplier<String> question) {
        workingSince = System.nanoTime();
        try {
            if (fast.getAsBoolean() != reference.getAsBoolean()) {
                disagreements.add((kind + ", " + question.get()).replace("urn:t:", ""));
            }
            count(kind);
            cases++;
        } catch (RuntimeException e) {
            count("HermiT failed");
            count("HermiT failed with " + e.getClass().getSimpleName());
        }
    }

    /** Every combination, multiplied out. */
    private static List<Expression> parts(Expression expression) {
        if (expression instanceof Expression.AnyOf any) {
            return any.parts().stream().flatMap(part -> parts(part).stream()).toList();
        } else if (expression instanceof Expression.Some some) {
            return parts(some.filler()).stream()
                    .<Expression>map(filler -> new Expression.Some(some.property(), filler))
                    .toList();
        } else if (expression instanceof Expression.AllOf all) {
            return all.parts().stream()
                    .map(AgreementTest::parts)
                    .reduce((left, right) -> left.stream()
                            .flatMap(a -> right.stream().map(b -> Expression.allOf(List.of(a, b))))
                            .toList())
                    .orElseThrow();
        }
        return List.of(expression);
    }

    private void count(String kind) {
        counts.merge(kind, 1L, Long::sum);
    }
}
